import type { Condition } from '../../config/schema.ts';
import { isUnmet } from '../../model/check.ts';
import type { CheckOptions } from '../../proof/conditions/evaluate.ts';
import { evaluateAll } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { chooseTests } from '../../proof/narrowing.ts';
import type { Attempt, Run } from '../run.ts';
import { baseOf } from '../run.ts';
import type { Demands } from './checked.ts';
import { lastRunOn, remember } from './known-results.ts';
import { evaluateNarrowed, isPlainCommand, isWorthNarrowing } from './narrowed.ts';
import { announceIfSlow, withProgress } from './slow.ts';

export interface Narrowing extends Pick<Demands, 'first' | 'mayFail'> {
  /** What the tests are chosen from: this run's observations, or for its first check those of the run before. */
  from: 'this run' | 'last run';
}

interface Request {
  conditions: readonly Condition[];
  tree: string;
  narrowing?: Narrowing;
  /** Is given the partial results, once they have all passed and only the whole commands are left to run. */
  beforeWhole?(presumed: Evaluated[]): Promise<void>;
}

/** A run with no maker ends on its first check, and so does a checklist item on its last. */
export function narrowingFor({ record }: Run, turn: number, demands: Demands): Narrowing | undefined {
  const { first, mayFail, isLastTry } = demands;
  if (isLastTry || record.state.info.caps.turns === 0) return undefined;
  if (turn > 0) return { from: 'this run', first, mayFail };
  return record.state.firstCheck ? undefined : { from: 'last run' };
}

/**
 * Evaluates the conditions on the attempt's files. A slow suite first runs the tests that were failing and the test files
 * that have changed. If one of those fails, the rest of it has nothing to add.
 */
export async function evaluateFailingFirst(
  attempt: Attempt,
  { conditions, tree, narrowing, beforeWhole }: Request,
  options: CheckOptions,
): Promise<Evaluated[]> {
  const settled = new Map<Condition, Evaluated>();
  const open = () => conditions.filter((each) => !settled.has(each));
  const evaluate = async (some: Condition[]) => {
    const results = await withProgress(attempt.run, some, () => evaluateAll(some, attempt.site, options));
    for (const result of results) settled.set(result.condition, result);
    return results;
  };
  const defer = (some: Condition[], summary: string) => {
    for (const condition of some) settled.set(condition, { condition, status: 'deferred', summary, ms: 0 });
  };

  const presumed: Evaluated[] = [];
  const tryPartly = async (condition: Condition) => {
    const question = { condition, tree, mayFail: narrowing?.mayFail };
    const result = await (narrowing?.from === 'last run' ? fromLastRun : runChosen)(attempt, question, options);
    if (result?.isPresumed) presumed.push(result);
    else if (result) settled.set(condition, result);
  };

  const first = narrowing?.first;
  const others = conditions.filter((each) => each !== first);
  const slow = others.filter((each) => isWorthNarrowing(attempt, each));
  if (first && slow.length > 0 && !others.some((each) => isSameCommand(each, first))) {
    await tryPartly(first);
    if (settled.has(first) || (await evaluate([first])).some(isUnmet))
      defer(slow, `is checked once ${first.name} holds`);
  }
  for (const condition of narrowing ? open() : []) await tryPartly(condition);
  const refused = [...settled.values()].filter(({ narrowed }) => narrowed);
  // Another condition, such as a coverage, would run the same suite whole.
  const sharesSuite = (each: Condition) => refused.some(({ condition }) => isSameCommand(condition, each));
  defer(open().filter(sharesSuite), 'is checked once those tests pass');

  if (presumed.length > 0 && ![...settled.values()].some(isUnmet)) await beforeWhole?.(presumed);
  await evaluate(open());
  return conditions.map((condition) => settled.get(condition) as Evaluated);
}

type Question = Pick<Demands, 'mayFail'> & { condition: Condition; tree: string };

async function fromLastRun(attempt: Attempt, { condition, tree }: Question, options: CheckOptions) {
  const { observations, record } = attempt.run;
  const earlier = lastRunOn(attempt, condition, tree);
  // A run that owes a turn cannot end on its first check, so there the last run's pass is enough to start from.
  if (earlier?.status === 'holds' && record.state.info.owesTurn && isPlainCommand(condition)) {
    observations.adopt(earlier);
    const summary = 'passed on these files in the last run';
    return { condition, status: 'holds', summary, tests: earlier.tests, ms: 0 } as Evaluated;
  }
  if (earlier?.status !== 'fails') return undefined;
  const history = [...observations.history(condition), earlier];
  const result = await runChosen(attempt, { condition, tree }, options, history);
  if (!result || result.isPresumed) return undefined;
  observations.adopt(earlier);
  return result;
}

/** A failure that settles the condition, or a pass that the whole command is presumed to repeat, or nothing. */
async function runChosen(
  attempt: Attempt,
  { condition, tree, mayFail }: Question,
  options: CheckOptions,
  history = attempt.run.observations.history(condition),
): Promise<Evaluated | undefined> {
  const { observations } = attempt.run;
  if (!isWorthNarrowing(attempt, condition, history)) return undefined;
  // A test may fail only when it runs alone. So files that a partial run has refused get a whole one the next time.
  const isRefused = observations.partialRuns(condition).some((each) => each.left === tree && !each.inherited);
  const tolerated = mayFail ? await mayFail(condition) : [];
  if (isRefused || !tolerated) return undefined;

  const known = { base: baseOf(attempt), observer: { history: () => history } };
  const { tests, old, objections } = await chooseTests(known, condition, tree, tolerated);
  const selection = { condition, tree, tests };
  const result = await evaluateNarrowed(attempt, selection, (step) => {
    announceIfSlow(attempt.run, [condition], 'Running the changed tests and those that have failed.');
    return evaluateAll([step], attempt.site, options);
  });
  if (!result?.tests) return undefined;

  // Tests that a file which did not load has hidden until now are counted in a whole run, so that none can vanish again.
  const failed = new Set(history.flatMap(objections).map(({ name }) => name));
  const hasHiddenTests = history.at(-1)?.tests?.partial;
  if (objections(result).some(({ name }) => failed.has(name) || !hasHiddenTests)) return result;
  observations.add({ tree, base: attempt.baseline.tree }, [result]);
  remember(attempt, selection, result);
  return result.status === 'holds' ? { ...result, failures: old, isPresumed: true } : undefined;
}

function isSameCommand(one: Condition, other: Condition): boolean {
  return 'command' in one && 'command' in other && one.command === other.command && one.cwd === other.cwd;
}
