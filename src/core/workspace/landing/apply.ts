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

/**
 * Merges a worktree's changes into the root's files, all of them or none. `finish` runs once they are written, still
 * under the root's lock, and they are taken back if it meets an obstacle.
 */
export async function applyToRoot(
  { root, runId }: Snapshots,
  changes: Map<string, TreeChange[]>,
  finish: () => Promise<Obstacle | null> = async () => null,
): Promise<Obstacle | null> {
  const lock = await waitForRoot(root);
  if ('obstacle' in lock) return lock;
  try {
    await undoSwap({ root, workTree: root });
    const snapshots = await openSnapshots({ root, runId });
    return await writeAll(snapshots, changes, finish).finally(snapshots.close);
  } finally {
    lock.release();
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

async function writeAll(
  snapshots: Snapshots,
  changes: Map<string, TreeChange[]>,
  finish: () => Promise<Obstacle | null>,
) {
  const writes: Write[] = [];
  const conflicts: string[] = [];
  for (const [path, sequence] of changes) {
    const expected = await snapshots.capture(path);
    let next = expected;
    for (const { before, after } of sequence) {
      const merged = await mergeEntries(snapshots, { base: before, ours: next, theirs: after });
      if (merged === 'conflict') conflicts.push(path);
      else next = merged;
    }
    if (!sameEntry(expected, next)) writes.push({ path, expected, next });
  }
  if (conflicts.length > 0)
    return { obstacle: `it conflicts with your newer edits to ${listSome([...new Set(conflicts)])}` };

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
