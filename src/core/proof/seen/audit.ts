import { type Guard, keyOf } from '../base.ts';
import { withDoubt } from '../conditions/command.ts';
import type { Evaluated } from '../conditions/kind.ts';
import type { Scope } from '../originals/scope.ts';
import { evaluateOrigin, type Trial } from '../trial.ts';
import { doubtFrom, doubtFromCounts, remember } from './seen.ts';

/**
 * Holds a green result against what the original tests have been seen to do. A run of those very tests is remembered in
 * turn. In the maker's version names may differ, so only its counts are compared, and it teaches nothing.
 */
export function audit(trial: Trial, evaluated: Evaluated, scope: Scope, suite: 'original' | 'makers'): Evaluated {
  const { guard, checked } = trial;
  const { condition, status, tests, quick } = evaluated;
  if (quick || (scope.kind !== 'tests' && scope.kind !== 'coverage')) return evaluated;
  const seen = guard.seen?.[keyOf(condition)];
  // For coverage the tests are never swapped, so they are the original ones only until the maker has begun.
  const isOriginal = scope.kind === 'tests' ? suite === 'original' : checked === guard.origin;
  if (isOriginal) note(guard, evaluated);
  if (status !== 'holds') return evaluated;
  const byAllSigns = isOriginal && scope.kind === 'tests';
  return withDoubt(evaluated, byAllSigns ? doubtFrom(seen, evaluated, scope) : doubtFromCounts(seen, tests));
}

/** Runs the tests on the files as they were at the start, when nothing that is remembered of them can be relied on. */
export async function measureOrigin(trial: Trial, evaluated: Evaluated[]): Promise<void> {
  const conditions = evaluated.map(({ condition }) => condition).filter((condition) => 'command' in condition);
  const results = await evaluateOrigin(trial, conditions);
  trial.guard.seen = {};
  for (const result of results) note(trial.guard, result);
}

function note({ seen }: Guard, { condition, tests, quick }: Evaluated): void {
  if (seen && tests && !quick) seen[keyOf(condition)] = remember(seen[keyOf(condition)], tests);
}
