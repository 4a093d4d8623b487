import { chmodSync, constants, copyFileSync, mkdirSync, readdirSync, realpathSync, rmSync, utimesSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../model/refusal.ts';
import { listFolder, makeFolder } from '../store/files.ts';
import { treeFolder } from '../store/paths.ts';
import { examine, onDisk } from './disk.ts';
import { explainFullDisk, GitError, git, gitLine, orNull } from './git.ts';
import { readHead } from './head.ts';
import { storeFolder } from './objects/layout.ts';
import { gitFolderOf, inRepository } from './repository.ts';
import { isRepositoryTop } from './root.ts';
import { checkOut, viewPaths } from './scan/view.ts';
import { openSnapshots } from './snapshots.ts';

/**
 * A git worktree under the state folder, with the person's files as they are now, uncommitted and untracked ones too.
 * Its HEAD is detached at theirs. It needs no lock, so it can start while another run works in the root.
 */
export async function createWorktree({ root, runId }: { root: string; runId: string }): Promise<string> {
  if (!isRepositoryTop(root)) {
    throw new Refusal(
      'no-repository',
      `A worktree needs a git repository, and ${root} is not in one. Run \`git init\` there, or run without a worktree.`,
    );
  }
  const worktree = worktreePath(root, runId);
  try {
    await register(root, worktree, runId);
    await copyIndex(root, worktree);
    await copyFiles(root, worktree);
    return worktree;
  } catch (error) {
    await removeWorktree({ root, worktree });
    throw error instanceof GitError
      ? new Refusal('no-worktree', `Could not make a worktree: ${error.message}`)
      : explainFullDisk(error);
  }
}

/** Where a run's worktree goes. It has the root's name, which some tools take for the project's. */
export function worktreePath(root: string, runId: string): string {
  return join(worktreesFolder(root), runId, basename(root));
}

/** Removes the folder and git's note of it, and no other worktree's. The run's snapshots stay. Safe to repeat. */
export async function removeWorktree({ root, worktree }: { root: string; worktree: string }): Promise<void> {
  if (dirname(dirname(worktree)) !== worktreesFolder(root))
    throw new Error(`${worktree} is not a worktree of Donewhen's.`);
  const store = storeFolder(root);
  const { folder, baseRef } = viewPaths(store, worktree);
  for (const path of [worktree, folder, join(store, baseRef)]) removeFolder(path);
  await orNull(persistently(() => git(inRepository(root), ['worktree', 'remove', '--force', '--force', worktree])));
  removeFolder(dirname(worktree));
}

function worktreesFolder(root: string): string {
  return realpathSync.native(makeFolder(join(treeFolder(root), 'worktrees')));
}

async function register(root: string, worktree: string, runId: string): Promise<void> {
  const head = await readHead(root);
  const start = head ?? (await emptyCommit(root));
  await persistently(() =>
    git(inRepository(root), ['worktree', 'add', '--quiet', '--detach', '--no-checkout', worktree, start]),
  );
  // Git adds a worktree only at a commit. Where there is none yet, its HEAD is made unborn afterwards, like the root's.
  if (!head) await git(inRepository(worktree), ['symbolic-ref', 'HEAD', `refs/heads/donewhen-unborn-${runId}`]);
}

async function emptyCommit(root: string): Promise<string> {
  const tree = await gitLine(inRepository(root), ['mktree']);
  const input = `tree ${tree}\nauthor Donewhen <> 0 +0000\ncommitter Donewhen <> 0 +0000\n\nStart\n`;
  return gitLine(inRepository(root), ['hash-object', '-t', 'commit', '-w', '--stdin'], { input });
}

/** So that `git status` shows the maker what it shows the person: what is staged, added by force or left out as sparse. */
async function copyIndex(root: string, worktree: string): Promise<void> {
  const [from, to] = await Promise.all([gitFolderOf(root), gitFolderOf(worktree)]);
  for (const name of listFolder(from).filter((name) => /^(index|sharedindex\.\w+)$/.test(name)))
    copyFileSync(join(from, name), join(to, name));
}

async function copyFiles(root: string, worktree: string): Promise<void> {
  const snapshots = await openSnapshots({ root, runId: null, indexOf: worktree });
  const { tree, tooLarge } = await snapshots.take().finally(snapshots.close);
  await checkOut(storeFolder(root), worktree, tree);
  for (const path of tooLarge) {
    const found = examine(root, path);
    if (found.kind !== 'too-large') continue;
    mkdirSync(onDisk(worktree, posix.dirname(path)), { recursive: true });
    copyFileSync(onDisk(root, path), onDisk(worktree, path), constants.COPYFILE_FICLONE);
    // No snapshot shows whether the maker wrote to a large file, so landing goes by its mtime.
    utimesSync(onDisk(worktree, path), found.stats.atime, found.stats.mtime);
  }
}

/** Go and Bazel leave read-only folders. What even then cannot go, such as a container's files, must not hold up later runs. */
function removeFolder(folder: string): void {
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    try {
      makeWritable(folder);
      remove();
    } catch {
      // It stays in the state folder, and costs only space.
    }
  }
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const item of readdirSync(folder, { withFileTypes: true }))
    if (item.isDirectory()) makeWritable(join(folder, item.name));
}

/** `git worktree` reads every worktree's files, and fails on those of one that another run is just adding or removing. */
async function persistently<T>(step: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await step();
    } catch (error) {
      if (attempt === 5 || !(error instanceof GitError) || !/worktrees\/.*(commondir|gitdir|HEAD)/.test(error.message))
        throw error;
      await sleep(50 * attempt);
    }
  }
}
