import { withDoubt } from '../../conditions/command.ts';
import type { Evaluated } from '../../conditions/kind.ts';
import { type Guard, keyOf } from '../guard.ts';
import type { Scope } from '../originals/scope.ts';
import { doubtFrom, doubtFromCounts, remember } from '../seen.ts';
import { evaluateOrigin, type Trial } from '../trial.ts';

/** Holds a result on the originals against what those tests did before, and remembers it. */
export function auditOriginal(guard: Guard, evaluated: Evaluated, scope: Scope): Evaluated {
  if (scope.kind !== 'tests' || evaluated.quick) return evaluated;
  const seen = guard.seen?.[keyOf(evaluated.condition)];
  const audited = evaluated.status === 'holds' ? withDoubt(evaluated, doubtFrom(seen, evaluated, scope)) : evaluated;
  note(guard, evaluated);
  return audited;
}

/** Holds a result on the maker's version against the same. Names may differ there, and it teaches nothing. */
export function auditMakers(guard: Guard, evaluated: Evaluated, scope: Scope): Evaluated {
  const seen = guard.seen?.[keyOf(evaluated.condition)];
  const { status, tests } = evaluated;
  if (scope.kind !== 'tests' || status !== 'holds' || !seen || !tests || tests.counted === false) return evaluated;
  return withDoubt(evaluated, doubtFromCounts(seen, tests));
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
