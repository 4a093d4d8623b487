import type { Evaluated } from '../conditions/kind.ts';
import { type Guard, keyOf } from './guard.ts';
import { undo } from './originals/originals.ts';
import type { Scope } from './originals/scope.ts';
import { doubtFrom, doubtFromCounts, remember } from './seen.ts';
import type { Trial } from './trial.ts';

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
export async function measureOrigin({ guard, now, evaluateWith }: Trial, evaluated: Evaluated[]): Promise<void> {
  const writes = (await guard.snapshots.compare(guard.origin, now.tree)).map(undo);
  const conditions = evaluated.map(({ condition }) => condition).filter((condition) => 'command' in condition);
  const results = writes.length > 0 && conditions.length > 0 ? await evaluateWith(writes, conditions) : [];
  guard.seen = {};
  for (const result of results) note(guard, result);
}

function note({ seen }: Guard, { condition, tests, quick }: Evaluated): void {
  if (seen && tests && !quick) seen[keyOf(condition)] = remember(seen[keyOf(condition)], tests);
}

function withDoubt(evaluated: Evaluated, doubt: string | undefined): Evaluated {
  return doubt ? { ...evaluated, status: 'fails', summary: `exits 0, but ${doubt}`, unproven: true } : evaluated;
}
