import type { Evaluated } from '../conditions/kind.ts';
import type { Snapshot } from '../git/snapshots.ts';
import type { Write } from '../git/write.ts';
import type { Condition } from '../loop/schema.ts';
import type { Finding } from '../model/check.ts';
import type { Guard } from './guard.ts';
import { undo } from './originals/originals.ts';

/** One check under the guard's examination. */
export interface Trial {
  guard: Guard;
  /** When its commands started, by the wall clock. */
  startedAt: number;
  /** The files as the check left them. */
  now: Snapshot;
  /** Evaluates conditions again with these writes made, and then undoes them. */
  evaluateWith(writes: Write[], conditions: Condition[]): Promise<Evaluated[]>;
}

/** One condition's result, once the guard has had its say. */
export interface Examined {
  evaluated: Evaluated;
  findings: Finding[];
}

export function claimsPass({ status, doubt }: Evaluated): boolean {
  return status === 'holds' || status === 'deferred' || doubt !== undefined;
}

/** Evaluates conditions on the files as they were when the work began. Nothing is run if they still are. */
export async function evaluateOrigin({ guard, now, evaluateWith }: Trial, conditions: Condition[]) {
  const writes = (await guard.snapshots.compare(guard.origin, now.tree)).map(undo);
  return writes.length > 0 && conditions.length > 0 ? evaluateWith(writes, conditions) : [];
}
