import { listSome } from '../../model/format.ts';
import type { Holder } from '../../store/lock/holders.ts';
import { waitForLock } from '../../store/lock.ts';
import { mergeChanges } from '../merge.ts';
import { openSnapshots, type Snapshots, type TreeChange } from '../snapshots.ts';
import { undoSwap } from '../swap.ts';
import { reversed, withPermissions, writeFiles } from '../write.ts';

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
  const held = rootIsLocked
    ? undefined
    : await waitForLock(root, { workTree: root, runId: null }, PATIENCE_MS, isBrief);
  if (held && !('release' in held))
    return { obstacle: `${isBrief(held) ? 'another Donewhen command' : `run ${held.runId}`} is working in your files` };
  using _lock = held;
  await undoSwap({ root, workTree: root });
  await using snapshots = await openSnapshots({ root, runId });
  return await writeAll(snapshots, changes, finish);
}

/** Another landing is brief. A run is not, and its check must not find the files changing under it. */
function isBrief({ runId, recovering }: Holder): boolean {
  return !runId || recovering === true;
}

async function writeAll(snapshots: Snapshots, changes: TreeChange[], finish: () => Promise<Obstacle | null>) {
  const { writes, conflicts } = await mergeChanges(snapshots, changes, snapshots.capture);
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
