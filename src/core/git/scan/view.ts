import { existsSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { replaceFile } from '../../store/files.ts';
import { nameFor } from '../../store/paths.ts';
import { type GitContext, git, gitLine } from '../command.ts';
import { isInside, PLAIN } from '../disk.ts';
import { encodePath, joinNames, splitNames } from '../names.ts';
import type { Database } from '../objects/database.ts';
import { ensureFile, inStore, objectFormat, readIfThere } from '../objects/layout.ts';
import type { RepositoryFacts } from '../repository.ts';

/** How the work tree differs from the base. Folders, which only `untracked` and `ignored` hold, end in a slash. */
export interface Status {
  modified: string[];
  deleted: string[];
  untracked: string[];
  ignored: string[];
  /** The index has moved on from the base, and is to be folded into a new one. */
  staged: boolean;
}

interface ViewOptions {
  store: string;
  workTree: string;
  indexOf: string;
  database: Database;
  repository: RepositoryFacts | null;
}

export type View = ReturnType<typeof openView>;

/** Where a work tree keeps its own files inside the store, and the ref that holds its base. */
export function viewPaths(store: string, workTree: string): { folder: string; baseRef: string } {
  const key = nameFor(workTree);
  return { folder: join(store, 'views', key), baseRef: `refs/bases/${key}` };
}

/** One work tree as the store sees it: a private index, and the base, a commit of the same files that HEAD names. */
export function openView({ store, workTree, indexOf, database, repository }: ViewOptions) {
  const { folder, baseRef } = viewPaths(store, indexOf);
  const ignoresCase = repository?.ignoresCase ?? process.platform !== 'linux';
  const context: GitContext = {
    ...inStore(store, { GIT_DIR: folder, GIT_WORK_TREE: workTree }),
    cwd: workTree,
    options: ['-c', `core.excludesFile=${join(folder, 'exclude')}`, '-c', `core.ignoreCase=${ignoresCase}`],
  };
  const update = async (args: string[], records: string[], where = context) => {
    if (records.length > 0) await git(where, ['update-index', '-z', ...args], { input: joinNames(records) });
  };
  const add = (paths: string[], where = context) =>
    update(['--add', '--remove', '--replace', '--stdin'], paths.toSorted(), where);
  // From the end, so that git has next to nothing to move up in its list.
  const remove = (paths: string[]) => update(['--force-remove', '--stdin'], paths.toSorted().reverse());

  ensureFile(join(folder, 'commondir'), '../..\n');
  ensureFile(join(folder, 'HEAD'), `ref: ${baseRef}\n`);
  // The caller holds the work tree's lock, so this one was left by a git that was killed.
  rmSync(join(folder, 'index.lock'), { force: true });

  function reset(): void {
    for (const file of [join(store, baseRef), join(folder, 'index')]) rmSync(file, { force: true });
  }

  /** The base's tree, once every object in it is known to be there. `null` if there is no base yet. */
  async function readBase(): Promise<string | null> {
    const commit = readIfThere(join(store, baseRef)).trim();
    if (!commit || !existsSync(join(folder, 'index'))) {
      reset();
      return null;
    }
    const [content] = await Promise.all([
      database.read(commit),
      git(context, ['rev-list', '--objects', '--quiet', 'HEAD']),
    ]);
    return content.toString().slice('tree '.length, content.indexOf('\n'));
  }

  /** Brings the index up to date with these paths, and makes it the new base. */
  async function fold(present: string[], absent: string[]): Promise<string> {
    // The first fold finds most files in the user's repository, and copies them as one pack instead of one by one.
    const isEmpty = readdirSync(join(store, 'objects/pack')).length === 0;
    const lender = isEmpty && repository?.objects.format === objectFormat(store) ? repository.objects.folder : null;
    const where = lender ? borrowing(context, lender) : context;
    await remove(absent);
    await add(present, where);
    const tree = await gitLine(where, ['write-tree']);
    const pack = ['pack-objects', '--revs', '--quiet', '--window=0', join(store, 'objects/pack/pack')];
    if (lender) await git(where, pack, { input: `${tree}\n` });
    const author = 'Donewhen <> 0 +0000';
    const commit = database.write(
      'commit',
      Buffer.from(`tree ${tree}\nauthor ${author}\ncommitter ${author}\n\nBase\n`),
    );
    replaceFile(join(store, baseRef), `${commit}\n`);
    return tree;
  }

  /** Lists the paths in the index as empty files of unknown age, which makes git look at them afresh. */
  function mark(paths: string[]): Promise<void> {
    const entries = paths.map((path) => `${PLAIN} ${database.write('blob', Buffer.alloc(0))}\t${path}`);
    return update(['--index-info'], entries);
  }

  return {
    readBase,
    fold,
    mark,
    remove,
    reset,
    status: async () => parseStatus(splitNames(await git(context, STATUS))),
    followedThoughIgnored: async () => splitNames(await git(context, ['ls-files', '-z', '-ci', '--exclude-standard'])),
    setExcludes: (rules: string[]) => replaceFile(join(folder, 'exclude'), encodePath(`${rules.join('\n')}\n`)),
  };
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

function borrowing(context: GitContext, objects: string): GitContext {
  const quoted = objects.includes(delimiter) ? JSON.stringify(objects) : objects;
  return { ...context, env: { ...context.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted } };
}
