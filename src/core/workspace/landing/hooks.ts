import { constants, copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { ifPossible } from '../../model/if-possible.ts';
import { pathInRoot } from '../../process/paths.ts';
import { listFolder, parseObject } from '../../store/files.ts';
import { EXECUTABLE, hasAccess } from '../disk.ts';
import { git, gitLine, orNull } from '../git.ts';
import { readHead } from '../head.ts';
import { joinNames, splitNames } from '../names.ts';
import { sameEntry } from '../objects/trees.ts';
import { gitFolderOf, inRepository } from '../repository.ts';
import type { Entries, Snapshots, TreeChange } from '../snapshots.ts';
import type { Write } from '../write.ts';

const NAMES = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit', 'pre-push'] as const;
export type HookName = (typeof NAMES)[number];

/** The repository's hooks, as they were when the run began. */
export interface GitHooks {
  folder: string;
  scripts: Map<HookName, Buffer>;
  /** For a folder in the work tree: its path there, and its files, which may be ignored ones. */
  inWorkTree?: { path: string; files: Entries };
}

/** The files of the common hook managers. */
const CONFIGURATION =
  /(^|\/)(\.(husky|lefthook)\/|(\.pre-commit-config\.ya?ml|\.overcommit\.yml|\.gitlint|\.?lefthook(-local)?\.\w+|\.?simple-git-hooks\.\w+|\.(lintstaged|commitlint|husky)rc(\.\w+)?|(lint-staged|commitlint)\.config\.\w+)$)/;
const MANIFEST_KEYS = ['lint-staged', 'commitlint', 'simple-git-hooks', 'husky'];

/** `null` if the repository has none that git would run. */
export async function readHooks({ root, capture }: Snapshots): Promise<GitHooks | null> {
  const asConfigured = { ...inRepository(root), options: ['--git-dir=.git', '--work-tree=.'] };
  const found = await orNull(gitLine(asConfigured, ['rev-parse', '--git-path', 'hooks']));
  if (!found) return null;
  const folder = resolve(root, found);
  const names = NAMES.filter((name) => isExecutable(join(folder, name)));
  if (names.length === 0) return null;
  const scripts = new Map(names.map((name) => [name, readFileSync(join(folder, name))]));

  const path = pathInRoot(root, folder);
  if (!path || path.split('/').includes('.git')) return { folder, scripts };
  const files: Entries = new Map();
  for (const name of listFolder(folder)) files.set(`${path}/${name}`, await capture(`${path}/${name}`));
  return { folder, scripts, inWorkTree: { path, files } };
}

/** The file to run for a hook. Scripts find their helpers by their own path, so an unchanged one runs where it is. */
export function scriptOf(hooks: GitHooks, name: HookName, workTree: string, scratch: string): string | undefined {
  const original = hooks.scripts.get(name);
  if (!original) return undefined;
  const file = join(hooks.inWorkTree ? join(workTree, hooks.inWorkTree.path) : hooks.folder, name);
  if (isExecutable(file) && (hooks.inWorkTree || readFileSync(file).equals(original))) return file;
  writeFileSync(join(scratch, name), original, { mode: 0o700 });
  return join(scratch, name);
}

/** The writes that put the hooks and their configuration back as they are in the tree `base`. */
export async function originalHookFiles(
  snapshots: Snapshots,
  { scripts, inWorkTree }: GitHooks,
  trees: { base: string; work: string },
): Promise<Write[]> {
  const recorded = await snapshots.entries(trees.base);
  const isHookFile = (path: string) =>
    CONFIGURATION.test(path) || (inWorkTree !== undefined && path.startsWith(`${inWorkTree.path}/`));
  const texts = [...scripts.values()];
  for (const [path, entry] of recorded) if (isHookFile(path)) texts.push(await snapshots.read(entry));
  const isCalled = ({ path, before }: TreeChange) =>
    (before?.mode === EXECUTABLE || path.endsWith('.sh')) && texts.some((text) => text.includes(path));

  const originals: Entries = new Map([...(inWorkTree?.files ?? [])].filter(([path]) => !recorded.has(path)));
  for (const change of await snapshots.compare(trees.base, trees.work)) {
    if (isHookFile(change.path) || isCalled(change)) originals.set(change.path, change.before);
    else if (posix.basename(change.path) === 'package.json')
      originals.set(change.path, await withOriginalKeys(snapshots, change));
  }
  const writes: Write[] = [];
  for (const [path, next] of originals) {
    const expected = await snapshots.capture(path);
    if (!sameEntry(expected, next)) writes.push({ path, expected, next });
  }
  return writes;
}

/** Makes an index in `scratch` with these paths staged, for hooks to read and add to. */
export async function stageForHooks(workTree: string, paths: string[], scratch: string) {
  const [file, own] = [join(scratch, 'index'), join(await gitFolderOf(workTree), 'index')];
  const context = inRepository(workTree, { GIT_INDEX_FILE: file });
  const head = await readHead(workTree);
  // The work tree's own index knows which files are unchanged, which saves every hook from reading them all.
  if (existsSync(own)) copyFileSync(own, file);
  await git(context, ['read-tree', ...(head ? ['--reset', head] : ['--empty'])]);
  await git(context, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: joinNames(paths) });
  const listStaged = async () =>
    splitNames(await git(context, ['diff', '--cached', '--name-only', '--no-renames', '-z']));
  return { file, listStaged };
}

/** Puts a copy's private repository on this branch and commit, and changes none of its files. */
export async function switchCopy(copy: string, branch: string, commit: string): Promise<void> {
  const context = inRepository(copy);
  const ref = `refs/heads/${branch}`;
  // Another branch may be named like a folder of this one.
  const isFree = await orNull(git(context, ['update-ref', ref, commit]));
  await git(context, isFree ? ['symbolic-ref', 'HEAD', ref] : ['update-ref', '--no-deref', 'HEAD', commit]);
  await git(context, ['read-tree', '--reset', commit]);
}

/** The rest of a manifest is the work, and a hook should see it. */
async function withOriginalKeys({ read, store }: Snapshots, { before, after }: TreeChange) {
  if (!before || !after) return after;
  const [was, now] = [await read(before), await read(after)].map((bytes) =>
    parseObject<Record<string, unknown>>(new TextDecoder().decode(bytes)),
  );
  const changed = MANIFEST_KEYS.filter((key) => JSON.stringify(was?.[key]) !== JSON.stringify(now?.[key]));
  if (!was || !now || changed.length === 0) return after;
  const restored = { ...now, ...Object.fromEntries(changed.map((key) => [key, was[key]])) };
  return store(`${JSON.stringify(restored, null, 2)}\n`, after.mode);
}

function isExecutable(file: string): boolean {
  return hasAccess(file, constants.X_OK) && ifPossible(() => statSync(file).isFile()) === true;
}
