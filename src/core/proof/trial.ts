import type { Condition } from '../config/schema.ts';
import type { Snapshot, TreeChange } from '../workspace/snapshots.ts';
import type { Write } from '../workspace/write.ts';
import type { Guard } from './base.ts';
import type { Evaluated } from './conditions/kind.ts';
import { CODE } from './originals/roles.ts';
import { sharedFileAt } from './parts/shared-files.ts';

/** For every run on other files. These tools replay a result by the inputs that they were told of, which may omit the tests. */
export const WITHOUT_REPLAYS = { TURBO_FORCE: 'true', NX_SKIP_NX_CACHE: 'true' };

/** One check under the guard's examination. */
export interface Trial {
  guard: Guard;
  /** When its commands started, by the wall clock, and the snapshot that they started on. */
  startedAt: number;
  checked: string;
  /** The files as the check left them. */
  now: Snapshot;
  /** Evaluates conditions again with these writes made, and then undoes them. */
  evaluateWith(writes: Write[], conditions: Condition[]): Promise<Evaluated[]>;
}

/** The files that the check wrote, such as its report. Every further run writes them anew, so they are best left alone. */
export async function outputOf({ guard, checked, now }: Trial): Promise<Set<string>> {
  const written = (await guard.snapshots.compare(checked, now.tree)).map(({ path }) => path);
  // A formatter may have been over the code.
  return new Set(written.filter((path) => !CODE.test(path) && !sharedFileAt(path)));
}

/** Evaluates conditions on the files as they were when the work began. Nothing is run if they still are. */
export async function evaluateOrigin(trial: Trial, conditions: Condition[]): Promise<Evaluated[]> {
  const { guard, now } = trial;
  const [changes, output] = [await guard.snapshots.compare(guard.origin, now.tree), await outputOf(trial)];
  const writes = changes.filter(({ path }) => !output.has(path)).map(undo);
  return writes.length > 0 && conditions.length > 0 ? trial.evaluateWith(writes, conditions) : [];
}

export function undo({ path, before, after }: TreeChange): Write {
  return { path, expected: after, next: before };
}
