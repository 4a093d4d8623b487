import { join, relative } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import { acquireLock } from '../../store/lock.ts';
import { explainFullDisk, GitError } from '../../workspace/git.ts';
import { openSnapshots, type Snapshots } from '../../workspace/snapshots.ts';
import { undoSwap } from '../../workspace/swap.ts';
import { completeHandover } from '../recovery/handover.ts';
import { type Reaper, startReaper } from '../recovery/reaper.ts';
import { recover } from '../recovery/recover.ts';

/** A work tree that is locked, watched by a reaper and open for snapshots. */
export interface Workplace {
  snapshots: Snapshots;
  reaper: Reaper;
  /** The workspace folder inside it. */
  folder: string;
}

export interface WorkplaceOptions {
  self: string[];
  root: string;
  folder: string;
  /** `null` for work that is not a run. */
  runId: string | null;
  worktree: boolean;
  /** Asked at the end. A worktree whose work is nowhere else must stay. */
  keepsWorktree(): boolean;
}

export async function withWorkplace<T>(options: WorkplaceOptions, work: (place: Workplace) => Promise<T>): Promise<T> {
  const { self, root, runId } = options;
  await recover(root);
  const worktrees = options.worktree ? await import('../../workspace/worktree.ts') : undefined;
  const workTree = worktrees && runId ? worktrees.worktreePath(root, runId) : root;
  const lock = acquireLock(root, workTree, runId);
  const reaper = startReaper({ self, root, workTree, runId });
  try {
    // Under the lock, so that recovery knows of a worktree that a kill leaves half made.
    if (runId) await worktrees?.createWorktree({ root, runId });
    // One that could not be undone at the time, as on a full disk.
    await undoSwap({ root, workTree });
    const snapshots = await openSnapshots({ root, workTree, runId });
    try {
      if (workTree === root) await completeHandover(snapshots);
      return await work({ snapshots, reaper, folder: join(workTree, relative(root, options.folder)) });
    } finally {
      await snapshots.close();
    }
  } catch (error) {
    throw error instanceof GitError ? new Refusal('damaged', error.message) : explainFullDisk(error);
  } finally {
    if (workTree !== root && !options.keepsWorktree()) await worktrees?.removeWorktree({ root, worktree: workTree });
    await reaper.dismiss();
    lock.release();
  }
}
