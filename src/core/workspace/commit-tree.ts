import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { temporaryFolder } from '../store/files.ts';
import { examine, readFromDisk } from './disk.ts';
import { type GitContext, git } from './git.ts';
import { coverOf, joinNames, splitNames } from './names.ts';
import { parseEntries } from './objects/trees.ts';
import { inRepository } from './repository.ts';
import type { Entries, Entry, Snapshot, Snapshots } from './snapshots.ts';

const SUBMODULE = '160000';

/**
 * The snapshot that the work tree would have at `commit`, with line endings and filters applied. `files` is the work
 * tree as it is now. Its entries are kept for what is unchanged, and for what a commit cannot tell or a snapshot cannot
 * hold: submodules, files that are too large, and files that a sparse checkout leaves out.
 */
export async function treeOfCommit(snapshots: Snapshots, files: Snapshot, commit: string): Promise<string> {
  const repository = inRepository(snapshots.workTree);
  const [committed, index, present] = await Promise.all([
    git(repository, ['ls-tree', '-r', '-z', '--full-tree', commit]).then(parseEntries),
    readIndex(repository),
    snapshots.entries(files.tree),
  ]);
  const submodules = [...committed, ...index.entries].filter(([, { mode }]) => mode === SUBMODULE);
  const kept = new Set([
    ...submodules.flatMap(([path]) => [path, `${path}/`]),
    ...files.tooLarge,
    ...index.skipped.filter((path) => !present.has(path)),
  ]);

  const added = [...present.keys()].filter((path) => !committed.has(path) && !coverOf(kept, path));
  const candidates = [...committed].filter(([path, { mode, id }]) => {
    const now = present.get(path);
    return !coverOf(kept, path) && (now?.id !== id || now.mode !== mode);
  });
  const changed = await storeChanged(snapshots, candidates, present);
  return snapshots.overlay(files.tree, new Map([...added.map((path) => [path, null] as const), ...changed]));
}

/**
 * A file's bytes can differ from its commit's by line endings or a filter alone, so git decides which of `candidates`
 * have changed. It gets an index of its own: the person's may be told to overlook a file, and must not be written.
 */
async function storeChanged(
  snapshots: Snapshots,
  candidates: [string, Entry][],
  present: Map<string, Entry>,
): Promise<Entries> {
  using scratch = temporaryFolder(join(tmpdir(), 'donewhen-'));
  const repository = inRepository(snapshots.workTree, { GIT_INDEX_FILE: join(scratch.path, 'index') });
  const settings = ['core.splitIndex', 'core.sparseCheckout', 'core.ignoreStat'].map((name) => `${name}=false`);
  repository.options?.push(...settings.flatMap((setting) => ['-c', setting]));

  const records = candidates.map(([path, { mode, id }]) => `${mode} ${id}\t${path}`);
  await git(repository, ['update-index', '-z', '--index-info'], { input: joinNames(records) });
  await git(repository, ['update-index', '-q', '--refresh']);
  const differing = new Set(splitNames(await git(repository, ['diff-files', '-z', '--name-only'])));
  const paths = candidates.map(([path]) => path).filter((path) => differing.has(path) || !present.has(path));

  const folder = join(scratch.path, 'files');
  await git(repository, ['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], { input: joinNames(paths) });
  const entries: Entries = new Map();
  for (const path of paths) entries.set(path, await storeFile(snapshots, folder, path));
  return entries;
}

async function storeFile(snapshots: Snapshots, folder: string, path: string): Promise<Entry | null> {
  const found = examine(folder, path);
  if (found.kind !== 'file') return null;
  const { content, mode } = readFromDisk(folder, path, found.stats);
  return snapshots.store(content, mode);
}

/** Each record is `<tag> <mode> <id> <stage>`, a tab and the path. The tag `S` marks what a sparse checkout skips. */
async function readIndex(repository: GitContext): Promise<{ entries: [string, Entry][]; skipped: string[] }> {
  const records = splitNames(await git(repository, ['ls-files', '-z', '-t', '--stage'])).map((record) => {
    const [tag, mode = '', id = ''] = record.split(' ', 3);
    return { tag, path: record.slice(record.indexOf('\t') + 1), entry: { mode, id } };
  });
  return {
    entries: records.map(({ path, entry }) => [path, entry]),
    skipped: records.filter(({ tag }) => tag === 'S').map(({ path }) => path),
  };
}
