import type { Condition } from '../../config/schema.ts';
import type { CheckOptions } from '../../proof/conditions/evaluate.ts';
import { evaluateAll } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { chooseTests } from '../../proof/narrowing.ts';
import type { Observation } from '../../proof/observations.ts';
import type { Attempt, Run } from '../run.ts';
import { baseOf } from '../run.ts';
import type { Demands } from './checked.ts';
import { lastRunOn, remember } from './known-results.ts';
import { evaluateNarrowed, isPlainCommand, isWorthNarrowing } from './narrowed.ts';
import { withProgress } from './slow.ts';

/** What the tests are chosen from: this run's observations, or for its first check those of the run before. */
export type Narrowing = 'this run' | 'last run';

/** A checklist compares whole results with each other, and a run with no maker ends on its first check. */
export function narrowingFor({ record }: Run, turn: number, { isRequired }: Demands): Narrowing | undefined {
  if (isRequired || record.state.info.caps.turns === 0) return undefined;
  if (turn > 0) return 'this run';
  return record.state.firstCheck ? undefined : 'last run';
}

/**
 * Evaluates the conditions on the attempt's files. A slow suite first runs the tests that were failing and the test files
 * that have changed. If one of those fails, the rest of it has nothing to add.
 */
export async function evaluateFailingFirst(
  attempt: Attempt,
  { conditions, tree, narrowing }: { conditions: readonly Condition[]; tree: string; narrowing?: Narrowing },
  options: CheckOptions,
): Promise<Evaluated[]> {
  const settled = new Map<Condition, Evaluated>();
  const { observations, record } = attempt.run;
  for (const condition of narrowing ? conditions : []) {
    const earlier = narrowing === 'last run' ? lastRunOn(attempt, condition, tree) : undefined;
    // A run that owes a turn cannot end on its first check, so there the last run's pass is enough to start from.
    if (earlier?.status === 'holds' && record.state.info.owesTurn && isPlainCommand(condition)) {
      observations.adopt(earlier);
      const summary = 'passed on these files in the last run';
      settled.set(condition, { condition, status: 'holds', summary, tests: earlier.tests, ms: 0 });
    }
    if (narrowing === 'last run' && earlier?.status !== 'fails') continue;
    const history = [...observations.history(condition), ...(earlier ? [earlier] : [])];
    const refusal = await stillFailing(attempt, { condition, tree, history }, options);
    if (refusal) settled.set(condition, refusal);
    if (refusal && earlier) observations.adopt(earlier);
  }
  // Another condition, such as a coverage, would run the same suite whole.
  for (const condition of conditions.filter((each) => !settled.has(each))) {
    const summary = 'is checked once those tests pass';
    if ([...settled.values()].some((each) => each.narrowed && isSameCommand(each.condition, condition)))
      settled.set(condition, { condition, status: 'deferred', summary, ms: 0 });
  }
  const rest = conditions.filter((each) => !settled.has(each));
  const results = await withProgress(attempt.run, rest, () => evaluateAll(rest, attempt.site, options));
  for (const result of results) settled.set(result.condition, result);
  return conditions.map((condition) => settled.get(condition) as Evaluated);
}

async function stillFailing(
  attempt: Attempt,
  { condition, tree, history }: { condition: Condition; tree: string; history: Observation[] },
  options: CheckOptions,
) {
  const { observations } = attempt.run;
  if (!isWorthNarrowing(attempt, condition, history)) return undefined;
  // A test may fail only when it runs alone. So files that a partial run has refused get a whole one the next time.
  const isRefused = observations.partialRuns(condition).some((each) => each.left === tree && !each.inherited);
  if (isRefused) return undefined;

  const observer = { history: () => history };
  const { tests, objections } = await chooseTests({ base: baseOf(attempt), observer }, condition, tree);
  const selection = { condition, tree, tests };
  const result = await evaluateNarrowed(attempt, selection, (step) => evaluateAll([step], attempt.site, options));
  if (!result?.tests) return undefined;

  // Tests that a file which did not load has hidden until now are counted in a whole run, so that none can vanish again.
  const known = new Set(history.flatMap(objections).map(({ name }) => name));
  const hasHiddenTests = history.at(-1)?.tests?.partial;
  if (objections(result).some(({ name }) => known.has(name) || !hasHiddenTests)) return result;
  observations.add({ tree, base: attempt.baseline.tree }, [result]);
  remember(attempt, selection, result);
  return undefined;
}

function isSameCommand(one: Condition, other: Condition): boolean {
  return 'command' in one && 'command' in other && one.command === other.command && one.cwd === other.cwd;
}
