import { join } from 'node:path';
import { listSome } from '../../model/format.ts';
import { unsavedPaths } from '../../store/unsaved.ts';
import type { Entry } from '../../workspace/snapshots.ts';
import type { Skipped, Write, WriteResult } from '../../workspace/write.ts';

/** A turn (0 is the start), the files that the work is judged against, or the state before the latest restore. */
export type RestoreTarget = number | 'origin' | 'undo';

export interface RestoreOptions {
  /** Only these files or folders. */
  paths?: string[];
  /** Files that changed during the run go back whole, with the person's own edits to them. */
  includeTheirs?: boolean;
}

export interface RestoreStep extends Write {
  /** The run's own version of the file, which `next` is the person's later edits on top of. */
  basis?: Entry | null;
  /** Nothing shows that the change which this takes back was the maker's. */
  inDoubt?: boolean;
  /** The file is ignored, so its content must not be shown. */
  isIgnored?: boolean;
  /** Why the file stays as it is, if it does. */
  why?: WhyLeft;
}

export interface RestorePlan {
  root: string;
  runId: string;
  target: RestoreTarget;
  /** For an undo: the time of the restore that it takes back. */
  undoes?: number;
  /** What would happen to each path. */
  changes: (RestoreStep & { action: 'overwrite' | 'create' | 'delete' })[];
  /** Paths that differ from the target and stay as they are. */
  left: { path: string; why: WhyLeft }[];
}

/** `skipped` has the files that were planned and then, at the last moment, not written. */
export interface RestoreResult extends WriteResult {
  /** For an undo: copies of the earlier versions that it could not put back. */
  rescued?: { folder: string; paths: string[] };
  /** For an undo: how many earlier restores of this run can still be undone. */
  remaining?: number;
}

export type WhyLeft = 'theirs' | 'conflict' | 'outside' | 'ignored' | 'too-large' | Skipped['why'];

export const WHY_LEFT: Record<WhyLeft, string> = {
  theirs: 'you saved it during the run',
  conflict: "later edits overlap the run's changes",
  outside: 'it is outside the workspace folder, and the change may be yours',
  ignored: 'it is ignored, or was then',
  'too-large': 'it is too large for a snapshot, or was then',
  changed: 'it has been edited since',
  unsaved: 'an editor has unsaved changes to it',
  'in-the-way': 'something that no snapshot holds is in the way',
};

export const IN_DOUBT = 'the change may be yours';

export const NOT_RESTORED =
  'A restore does not take back commits, installed packages, build output, or anything outside the project.';

export function planOf(heading: Omit<RestorePlan, 'changes' | 'left'>, steps: RestoreStep[]): RestorePlan {
  const unsaved = unsavedPaths();
  const plan: RestorePlan = { ...heading, changes: [], left: [] };
  for (const step of steps.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const { path, expected, next } = step;
    const why = step.why ?? (unsaved.has(join(plan.root, path)) ? 'unsaved' : undefined);
    if (why) plan.left.push({ path, why });
    else plan.changes.push({ ...step, action: !next ? 'delete' : expected ? 'overwrite' : 'create' });
  }
  return plan;
}

/** Whether `includeTheirs` would restore a file that the plan leaves. */
export function leavesTheirs({ left }: RestorePlan): boolean {
  return left.some(({ why }) => why === 'theirs' || why === 'conflict' || why === 'outside');
}

export function describeRescued({ rescued }: RestoreResult): string[] {
  return rescued ? [`The version of ${listSome(rescued.paths)} from before the restore is in ${rescued.folder}`] : [];
}
