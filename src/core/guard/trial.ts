import type { Evaluated } from '../conditions/kind.ts';
import type { Snapshot } from '../git/snapshots.ts';
import type { Write } from '../git/write.ts';
import type { Condition } from '../loop/schema.ts';
import type { Finding } from '../model/check.ts';
import type { Guard } from './guard.ts';

/** One check under the guard's examination. */
export interface Trial {
  guard: Guard;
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

export function claimsPass({ status, unproven }: Evaluated): boolean {
  return status === 'holds' || status === 'deferred' || unproven === true;
}
