import { Refusal } from '../../model/refusal.ts';
import { acquireLock } from '../../store/lock.ts';
import { runFolder } from '../../store/paths.ts';
import type { Copy } from '../../workspace/copies/pool.ts';
import { leaseCopy } from '../../workspace/copies/pool.ts';
import { explainFullDisk, GitError } from '../../workspace/git.ts';
import type { Snapshots } from '../../workspace/snapshots.ts';
import { openSnapshots } from '../../workspace/snapshots.ts';
import { undoSwap } from '../../workspace/swap.ts';
import { completePostponedRecords } from '../../workspace/unproven.ts';
import type { Reaper } from '../recovery/reaper.ts';
import { startReaper } from '../recovery/reaper.ts';
import { recover } from '../recovery/recover.ts';

/** The right to work on a project, with all that has to be given back afterwards. A reaper does that after a kill. */
export interface ProjectLock {
  /** Of the person's folder. */
  snapshots: Snapshots;
  reaper: Reaper;
  /** A worktree run's copy. Such a run leaves the person's folder unlocked, and reads it through an index of its own. */
  copy: Copy | null;
  userIndex: string;
  leaseCopy(): Copy;
  releaseCopy(copy: Copy): void;
  closeLater<T extends { close(): unknown }>(resource: T): T;
}

interface LockOptions {
  self: string[];
  root: string;
  /** `null` for work that is not a run. */
  runId: string | null;
  worktree?: boolean;
  /** Asked at the end: the copy, if any, that holds work which is nowhere else. */
  copyToKeep?(): string | undefined;
}

export async function withProjectLock<T>(options: LockOptions, work: (lock: ProjectLock) => Promise<T>): Promise<T> {
  const { self, root, runId, worktree } = options;
  await recover(root);
  const workTree = worktree && runId ? runFolder(root, runId) : root;
  const held = acquireLock(root, workTree, runId);
  const reaper = startReaper({ self, root, workTree, runId });
  const copies = new Set<Copy>();
  const resources: { close(): unknown }[] = [];
  const lease = () => {
    const copy = leaseCopy(root);
    copies.add(copy);
    return copy;
  };
  const closeLater: ProjectLock['closeLater'] = (resource) => {
    resources.unshift(resource);
    return resource;
  };

  try {
    const copy = workTree === root ? null : lease();
    const userIndex = copy ? copy.sourceIndex : root;
    // A swap that could not be undone at the time, as on a full disk.
    if (!copy) await undoSwap({ root, workTree });
    const snapshots = closeLater(await openSnapshots({ root, runId, indexOf: userIndex }));
    if (!copy) await completePostponedRecords(snapshots);
    const releaseCopy = (each: Copy) => void (copies.delete(each) && each.release());
    return await work({ snapshots, reaper, copy, userIndex, leaseCopy: lease, releaseCopy, closeLater });
  } catch (error) {
    throw error instanceof GitError ? new Refusal('damaged', error.message) : explainFullDisk(error);
  } finally {
    for (const resource of resources) await resource.close();
    for (const copy of copies) copy.path === options.copyToKeep?.() ? copy.keep() : copy.release();
    await reaper.dismiss();
    held.release();
  }
}
