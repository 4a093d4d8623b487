import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { readIfThere, replaceFile } from '../../store/files.ts';
import { nameFor } from '../../store/paths.ts';
import { isInside, PLAIN } from '../disk.ts';
import { type GitContext, GitError, git, gitLine } from '../git.ts';
import { encodePath, joinNames, splitNames } from '../names.ts';
import type { Database } from '../objects/database.ts';
import { ensureFile, inStore, objectFormat } from '../objects/layout.ts';
import { parseEntries } from '../objects/trees.ts';
import type { RepositoryFacts } from '../repository.ts';

/** How the work tree differs from the base. Folders, which only `untracked` and `ignored` hold, end in a slash. */
export interface Status {
  modified: string[];
  deleted: string[];
  untracked: string[];
  ignored: string[];
  /** The index has moved on from the base, so a new base is due. */
  staged: boolean;
}

interface ViewOptions {
  store: string;
  workTree: string;
  indexOf: string;
  database: Database;
  repository: RepositoryFacts | null;
  /** Start from nothing, because the index or the base may be damaged. */
  discard: boolean;
}

const AUTHOR = 'Donewhen <> 0 +0000';

export type View = ReturnType<typeof openView>;

/** Where a work tree keeps its own files inside the store, and the ref that holds its base. */
export function viewPaths(store: string, workTree: string): { folder: string; baseRef: string } {
  const key = nameFor(workTree);
  return { folder: join(store, 'views', key), baseRef: `refs/bases/${key}` };
}

/** One work tree as the store sees it: a private index, and the base, which is a commit of its latest snapshot. */
export function openView({ store, workTree, indexOf, database, repository, discard }: ViewOptions) {
  const { folder, baseRef } = viewPaths(store, indexOf);
  const ignoresCase = repository?.ignoresCase ?? process.platform !== 'linux';
  const context: GitContext = {
    ...inStore(store, { GIT_DIR: folder, GIT_WORK_TREE: workTree }),
    cwd: workTree,
    options: ['-c', `core.excludesFile=${join(folder, 'exclude')}`, '-c', `core.ignoreCase=${ignoresCase}`],
  };
  const update = async (args: string[], records: string[]) => {
    if (records.length > 0) await git(context, ['update-index', '-z', ...args], { input: joinNames(records) });
  };
  const add = (paths: string[]) => update(['--add', '--remove', '--replace', '--stdin'], paths.toSorted());
  // From the end, so that git has next to nothing to move up in its list.
  const remove = (paths: string[]) => update(['--force-remove', '--stdin'], paths.toSorted().reverse());

  const index = join(folder, 'index');
  ensureFile(join(folder, 'commondir'), '../..\n');
  ensureFile(join(folder, 'HEAD'), `ref: ${baseRef}\n`);
  // The caller holds the work tree's lock, so this one was left by a git that was killed.
  rmSync(`${index}.lock`, { force: true });
  if (indexOf !== workTree && !existsSync(index)) copyView(store, workTree, indexOf);
  const baseCommit = () => readIfThere(join(store, baseRef)).trim();
  if (discard || !existsSync(index) || !baseCommit())
    for (const file of [join(store, baseRef), index]) rmSync(file, { force: true });

  /** The base's tree, or `null` if there is no base yet. Another holder of this view may have moved it. */
  async function baseTree(): Promise<string | null> {
    const commit = baseCommit();
    return commit ? (/^tree (\w+)/.exec(`${await database.read(commit)}`)?.[1] ?? null) : null;
  }

  /** Fails unless every object of the base can be opened. Git prints BAD for the size of one that cannot. */
  async function verify(): Promise<void> {
    if (baseCommit() && (await git(context, ['ls-tree', '-r', '--long', 'HEAD'])).includes(' BAD\t'))
      throw new GitError('The snapshot store is damaged.');
  }

  /** Brings the index up to date with these paths, makes it the new base and gives its tree. */
  async function record(present: string[], absent: string[]): Promise<string> {
    // The first snapshot finds most files in the user's repository, and copies them as one pack instead of one by one.
    const isEmpty = readdirSync(join(store, 'objects/pack')).length === 0;
    const userObjects =
      isEmpty && repository?.objectFormat === objectFormat(store) && join(repository.commonFolder, 'objects');
    await remove(absent);
    await (userObjects ? addByCopying(present, userObjects) : add(present));
    const tree = await gitLine(context, ['write-tree']);
    const commit = Buffer.from(`tree ${tree}\nauthor ${AUTHOR}\ncommitter ${AUTHOR}\n\nBase\n`);
    replaceFile(join(store, baseRef), `${await database.write(commit, 'commit')}\n`);
    return tree;
  }

  /** Git touches an object that it is asked to write and finds in an alternate, so the person's are only ever read. */
  async function addByCopying(paths: string[], userObjects: string): Promise<void> {
    await update(['--add', '--remove', '--replace', '--info-only', '--stdin'], paths.toSorted());
    const files = [...parseEntries(await git(context, ['ls-files', '-z', '--stage']))];
    const both = withAlternate(context, userObjects);
    const input = files.map(([, { id }]) => `${id}\n`).join('');
    const answers = await git(both, ['cat-file', '--batch-check=%(objectname)'], { input });
    const found = new Set(answers.toString().match(/^[0-9a-f]+$/gm));
    const pack = ['pack-objects', '--quiet', '--window=0', join(store, 'objects/pack/pack')];
    await git(both, pack, { input: [...found].map((id) => `${id}\n`).join('') });
    const missing = files.filter(([, { id }]) => !found.has(id)).map(([path]) => path);
    await remove(missing);
    await add(missing);
  }

  /** Lists the paths in the index as empty files of unknown age, which makes git look at them afresh. */
  async function forceReread(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const empty = await database.write(Buffer.alloc(0));
    await update(
      ['--index-info'],
      paths.map((path) => `${PLAIN} ${empty}\t${path}`),
    );
  }

  return {
    baseTree,
    record,
    forceReread,
    remove,
    verify,
    status: async () => parseStatus(splitNames(await git(context, STATUS))),
    indexedThoughIgnored: async () => splitNames(await git(context, ['ls-files', '-z', '-ci', '--exclude-standard'])),
    setExcludes: (rules: string[]) => ensureFile(join(folder, 'exclude'), encodePath(`${rules.join('\n')}\n`)),
  };
}

/** Starts a new view from another's index, so that it need not read every file. The other may be in use meanwhile. */
function copyView(store: string, from: string, to: string): void {
  const [source, target] = [viewPaths(store, from), viewPaths(store, to)];
  const [index, copy] = [join(source.folder, 'index'), join(target.folder, 'index')];
  try {
    // Git trusts no entry that is as new as its index, so the copy must not be newer than what it was copied from.
    const { mtime } = statSync(index);
    copyFileSync(index, copy);
    utimesSync(copy, mtime, mtime);
    replaceFile(join(store, target.baseRef), readFileSync(join(store, source.baseRef)));
  } catch {
    // Without both of them the view starts from nothing.
  }
}

const STATUS = ['status', '--porcelain', '-z', '--untracked-files=all', '--ignored=matching', '--no-renames'];

function parseStatus(records: string[]): Status {
  const status: Status = { modified: [], deleted: [], untracked: [], ignored: [], staged: false };
  for (const line of records) {
    const [inIndex, inWorkTree, path] = [line[0], line[1], line.slice(3)];
    if (inIndex === '!') status.ignored.push(path);
    // Git lists a name such as `.GIT` and then refuses to index it.
    else if (inIndex === '?') status[isInside(path.replace(/\/$/, '')) ? 'untracked' : 'ignored'].push(path);
    else {
      status.staged ||= inIndex !== ' ';
      if (inWorkTree !== ' ') status[inWorkTree === 'D' ? 'deleted' : 'modified'].push(path);
    }
  }
  return status;
}

function withAlternate(context: GitContext, objects: string): GitContext {
  const quoted = objects.includes(delimiter) ? JSON.stringify(objects) : objects;
  return { ...context, env: { ...context.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted } };
}
