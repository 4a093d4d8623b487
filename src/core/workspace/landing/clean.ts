import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { temporaryFolder } from '../../store/files.ts';
import { EXECUTABLE, LINK, locate, onDisk, PLAIN } from '../disk.ts';
import { type GitContext, git, gitLine, orNull } from '../git.ts';
import { encodePath, joinNames, parentsOf, splitNames } from '../names.ts';
import { storeFolder } from '../objects/layout.ts';
import { inRepository } from '../repository.ts';
import type { Entries, Entry, Snapshots } from '../snapshots.ts';
import { repositoryBlobs } from './history.ts';

/**
 * Stores files of one snapshot in the user's repository as `git add` would: through its filters and line-ending rules.
 * Only a file with a filter of its own costs a process.
 */
export async function storeAsGitWould(
  snapshots: Snapshots,
  files: Entries,
  committed: Entries,
  signal?: AbortSignal,
): Promise<Entries> {
  const { root, read } = snapshots;
  const workTree = existsSync(snapshots.workTree) ? snapshots.workTree : root;
  const context = withRootObjects(root, workTree);
  const blobs = repositoryBlobs(root);
  const fresh = [...files].flatMap(([path, entry]) =>
    entry && entry.id !== committed.get(path)?.id ? [{ path, entry }] : [],
  );
  const paths = fresh.map(({ path }) => path);
  const filtered = await pathsWithFilter(context, paths);

  /** `git add` does not begin to convert a file that was committed with CRLF, but `hash-object` would. */
  async function keepsCrlf(path: string, content: Buffer): Promise<boolean> {
    const entry = committed.get(path);
    return Boolean(
      entry?.mode.startsWith('100') && content.includes('\r\n') && (await blobs.read(entry)).includes('\r\n'),
    );
  }

  const ids = new Map<string, string>();
  const [verbatim, converted]: [string[], string[]] = [[], []];
  using folder = temporaryFolder(join(storeFolder(root), 'commit-'));
  const scratch = folder.path;
  copyAttributes(workTree, scratch, paths);
  for (const { path, entry } of fresh) {
    signal?.throwIfAborted();
    const input = await read(entry);
    const isVerbatim = entry.mode === LINK || (await keepsCrlf(path, input));
    // A filter's command may name files of the project, so it has to run there.
    if (!isVerbatim && filtered.has(path)) {
      ids.set(path, await gitLine(context, ['hash-object', '-w', '--stdin', `--path=${path}`], { input }));
      continue;
    }
    mkdirSync(onDisk(scratch, posix.dirname(path)), { recursive: true });
    writeFileSync(onDisk(scratch, path), input);
    (isVerbatim ? verbatim : converted).push(path);
  }
  const inScratch = withRootObjects(root, scratch);
  for (const [path, id] of await storeAll(inScratch, converted, [])) ids.set(path, id);
  for (const [path, id] of await storeAll(inScratch, verbatim, ['--no-filters'])) ids.set(path, id);

  const trustsModes = (await orNull(gitLine(context, ['config', '--type=bool', 'core.fileMode']))) !== 'false';
  function modeOf(path: string, { mode }: Entry): string {
    if (trustsModes || mode === LINK) return mode;
    return committed.get(path)?.mode === EXECUTABLE ? EXECUTABLE : PLAIN;
  }
  return new Map(
    [...files].map(([path, entry]) => [path, entry && { mode: modeOf(path, entry), id: ids.get(path) ?? entry.id }]),
  );
}

/** The work's .gitattributes count, but its own .git may be a private one, so the objects go to the root's. */
function withRootObjects(root: string, workTree: string): GitContext {
  const context = inRepository(workTree);
  context.options?.push(`--git-dir=${join(root, '.git')}`);
  return context;
}

/** Git answers with a path, the attribute's name and its value. */
async function pathsWithFilter(context: GitContext, paths: string[]): Promise<Set<string>> {
  const fields = splitNames(await git(context, ['check-attr', '-z', '--stdin', 'filter'], { input: joinNames(paths) }));
  return new Set(fields.filter((_, at) => at % 3 === 0 && !/^(unspecified|unset)$/.test(fields[at + 2] ?? '')));
}

function copyAttributes(workTree: string, scratch: string, paths: string[]): void {
  for (const folder of new Set(['.', ...paths.flatMap(parentsOf)])) {
    const path = posix.join(folder, '.gitattributes');
    if (locate(workTree, path).kind !== 'file') continue;
    mkdirSync(onDisk(scratch, folder), { recursive: true });
    copyFileSync(onDisk(workTree, path), onDisk(scratch, path));
  }
}

async function storeAll(context: GitContext, paths: string[], flags: string[]): Promise<[string, string][]> {
  if (paths.length === 0) return [];
  const quoted = paths.map((path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`);
  const input = encodePath(quoted.join(''));
  const ids = (await gitLine(context, ['hash-object', '-w', ...flags, '--stdin-paths'], { input })).split('\n');
  return paths.map((path, at) => [path, ids[at] as string]);
}
