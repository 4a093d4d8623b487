import { setTimeout as sleep } from 'node:timers/promises';
import { listSome } from '../../model/format.ts';
import { type Lock, tryLock } from '../../store/lock.ts';
import { mergeEntries } from '../merge.ts';
import { sameEntry } from '../objects/trees.ts';
import { openSnapshots, type Snapshots, type TreeChange } from '../snapshots.ts';
import { undoSwap } from '../swap.ts';
import { reversed, type Write, withPermissions, writeFiles } from '../write.ts';

/** Why the work cannot land as asked, as a clause. Nothing has been changed. */
export interface Obstacle {
  obstacle: string;
}

const PATIENCE_MS = 60_000;
const SKIPPED = {
  changed: 'you have just changed',
  unsaved: 'an editor has unsaved changes to',
  'in-the-way': 'something is in the way of',
};

interface ApplyOptions {
  rootIsLocked?: boolean;
  /** Runs once the files are written, still under the root's lock. If it meets an obstacle, they are taken back. */
  finish?: () => Promise<Obstacle | null>;
}

/** Merges another work tree's changes into the root's files, all of them or none. */
export async function applyToRoot(
  { root, runId }: Snapshots,
  changes: TreeChange[],
  { rootIsLocked, finish = async () => null }: ApplyOptions,
): Promise<Obstacle | null> {
  const lock = rootIsLocked ? undefined : await waitForRoot(root);
  if (lock && 'obstacle' in lock) return lock;
  try {
    await undoSwap({ root, workTree: root });
    const snapshots = await openSnapshots({ root, runId });
    return await writeAll(snapshots, changes, finish).finally(snapshots.close);
  } finally {
    lock?.release();
  }
}

/** Another landing is brief. A run is not, and its check must not find the files changing under it. */
async function waitForRoot(root: string): Promise<Lock | Obstacle> {
  for (let waited = 0; ; waited += 50) {
    const result = tryLock(root, { workTree: root, runId: null });
    if ('release' in result) return result;
    if (result.runId && !result.recovering) return { obstacle: `run ${result.runId} is working in your files` };
    if (waited >= PATIENCE_MS) return { obstacle: 'another Donewhen command is working in your files' };
    await sleep(50);
  }
}

async function writeAll(snapshots: Snapshots, changes: TreeChange[], finish: () => Promise<Obstacle | null>) {
  const writes: Write[] = [];
  const conflicts: string[] = [];
  for (const { path, before, after } of changes) {
    const expected = await snapshots.capture(path);
    const next = await mergeEntries(snapshots, { base: before, ours: expected, theirs: after });
    if (next === 'conflict') conflicts.push(path);
    else if (!sameEntry(expected, next)) writes.push({ path, expected, next });
  }
  if (conflicts.length > 0) return { obstacle: `it conflicts with your newer edits to ${listSome(conflicts)}` };

  const undo = writes.map((write) => reversed(withPermissions(snapshots.workTree, write)));
  let hasLanded = false;
  try {
    const [skipped] = (await writeFiles(snapshots, writes)).skipped;
    const obstacle = skipped ? { obstacle: `${SKIPPED[skipped.why]} ${skipped.path}` } : await finish();
    hasLanded = !obstacle;
    return obstacle;
  } finally {
    if (!hasLanded) await writeFiles(snapshots, undo);
  }
}
