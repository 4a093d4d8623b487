import type { Condition } from '../config/schema.ts';
import type { Failure } from '../model/check.ts';
import { plural } from '../model/format.ts';
import { take, tally } from '../model/tally.ts';
import { countFailures } from '../readers/report.ts';
import { startOf } from './base.ts';
import { type Comparison, scopeFor } from './comparison.ts';
import type { Evaluated } from './conditions/kind.ts';
import { type Observation, type Observer, problemKey } from './observations.ts';
import { shapeOf } from './test-counts.ts';

/**
 * The same observer, whose results say which failures the base has too. An `unbroken` with no others holds. The history
 * keeps what the command really did.
 */
export function relativeToBase(comparison: Comparison): Observer {
  const { observer } = comparison;
  return {
    ...observer,
    async observe(...request) {
      const results: Evaluated[] = [];
      for (const result of await observer.observe(...request)) results.push(await compareWithBase(comparison, result));
      return results;
    },
  };
}

/** What a condition did before the work. This run's own result comes first, since a service may have been down before. */
export function atStart({ base, observer }: Comparison, condition: Condition): Observation | undefined {
  const seen = observer.history(condition).filter(({ tree, quick }) => tree === startOf(base) && !quick);
  return seen.find(({ inherited }) => !inherited) ?? seen[0];
}

/** The same, from this run, for which it is run now if need be. */
export async function observeStart(comparison: Comparison, condition: Condition): Promise<Observation | undefined> {
  const { base, observer } = comparison;
  const isKnown = observer.history(condition).some(({ tree, inherited }) => tree === startOf(base) && !inherited);
  if (!isKnown) await observer.observe(startOf(base), [condition]);
  return atStart(comparison, condition);
}

/**
 * Whether the base has failures that this condition lets stay. Where no test passed, "nothing broke" would be true of
 * any work, so it is as strict as a `run`, unless it names a test that has to pass.
 */
export function allowsOldFailures(condition: Condition, start: Observation | undefined): boolean {
  if (condition.kind !== 'unbroken' || start?.status !== 'fails' || start.doubt) return false;
  const { tests, problems } = start;
  if (!tests) return Boolean(problems);
  return tests.failures.length > 0 && (tests.passed > 0 || tests.counted === false || condition.test !== undefined);
}

async function compareWithBase(comparison: Comparison, result: Evaluated): Promise<Evaluated> {
  const { condition, status, failures, tests, quick } = result;
  if (status !== 'fails' || quick || !failures?.length || !(tests || result.tool)) return result;
  const start =
    condition.kind === 'unbroken' ? await observeStart(comparison, condition) : atStart(comparison, condition);
  if (!start) return result;

  const marked = { ...result, failures: mark(failures, start, Boolean(tests)) };
  const isAllOld = marked.failures.every((failure) => failure.mark === 'old');
  if (!isAllOld || !allowsOldFailures(condition, start) || !(await listsEveryFailure(comparison, result, start)))
    return marked;
  const old = `${plural(result.failing ?? failures.length, tests ? 'old failure' : 'old problem')} left`;
  const passed = tests && tests.counted !== false ? `${tests.passed} passed, ` : '';
  return { ...marked, status: 'holds', summary: `nothing broken: ${passed}${old}` };
}

/** Several tests may share a name, so each failure of the base accounts for only one. */
function mark(failures: Failure[], { tests, problems = [] }: Observation, areTests: boolean): Failure[] {
  const keyOf = areTests ? ({ name }: Failure) => shapeOf(name) : problemKey;
  const left = tally(areTests ? (tests?.failures ?? []).map(keyOf) : problems);
  return failures.map((failure) => ({ ...failure, mark: take(left, keyOf(failure)) ? 'old' : 'new' }));
}

/** A compiler that stops a test run is no linter: no test has passed. */
async function listsEveryFailure(comparison: Comparison, result: Evaluated, start: Observation): Promise<boolean> {
  const { condition, tests, failures = [], failing = 0, execution, doubt, score } = result;
  if (doubt || result.narrowed || !execution?.exitCode || execution.timedOut) return false;
  if (tests)
    return !tests.unfinished && countFailures(tests) <= failures.length && tests.failed <= (start.tests?.failed ?? 0);
  return score !== undefined && failing <= failures.length && (await scopeFor(comparison, condition)).kind === 'static';
}
