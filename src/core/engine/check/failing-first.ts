import type { Condition } from '../../config/schema.ts';
import type { CheckOptions } from '../../proof/conditions/evaluate.ts';
import { evaluateAll } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { chooseTests } from '../../proof/narrowing.ts';
import type { Attempt } from '../run.ts';
import { baseOf } from '../run.ts';
import { remember } from './known-results.ts';
import { evaluateNarrowed, isWorthNarrowing } from './narrowed.ts';

/**
 * Evaluates the conditions on the attempt's files. A slow suite first runs the tests that were failing and the test files
 * that have changed. If one of those fails, the rest of it has nothing to add.
 */
export async function evaluateFailingFirst(
  attempt: Attempt,
  conditions: readonly Condition[],
  tree: string,
  options: CheckOptions,
): Promise<Evaluated[]> {
  const settled = new Map<Condition, Evaluated>();
  for (const condition of conditions) {
    const refusal = await stillFailing(attempt, condition, tree, options);
    if (refusal) settled.set(condition, refusal);
  }
  // Another condition, such as a coverage, would run the same suite whole.
  for (const condition of conditions.filter((each) => !settled.has(each))) {
    const summary = 'is checked once those tests pass';
    if ([...settled.keys()].some((each) => isSameCommand(each, condition)))
      settled.set(condition, { condition, status: 'deferred', summary, ms: 0 });
  }
  const rest = conditions.filter((each) => !settled.has(each));
  for (const result of await evaluateAll(rest, attempt.site, options)) settled.set(result.condition, result);
  return conditions.map((condition) => settled.get(condition) as Evaluated);
}

async function stillFailing(attempt: Attempt, condition: Condition, tree: string, options: CheckOptions) {
  const { observations } = attempt.run;
  if (!isWorthNarrowing(attempt, condition)) return undefined;
  // A test may fail only when it runs alone. So files that a partial run has refused get a whole one the next time.
  const isRefused = observations.partialRuns(condition).some((each) => each.left === tree && !each.inherited);
  if (isRefused) return undefined;

  const { tests, objections } = await chooseTests({ base: baseOf(attempt), observer: observations }, condition, tree);
  const selection = { condition, tree, tests };
  const result = await evaluateNarrowed(attempt, selection, (step) => evaluateAll([step], attempt.site, options));
  if (!result?.tests) return undefined;

  // Tests that a file which did not load has hidden until now are counted in a whole run, so that none can vanish again.
  const history = observations.history(condition);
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
