import type { Comparison } from '../comparison.ts';
import { historyOf } from '../comparison.ts';
import type { ClaimedPass, Ruling } from './rule.ts';

/** `unbroken` lets old failures stay, except that of the test which the run is about. */
export function namedTestPasses(comparison: Comparison, { evaluated }: ClaimedPass): Ruling {
  const { condition, tests } = evaluated;
  if (condition.kind !== 'unbroken' || condition.test === undefined || !tests) return undefined;
  const { test } = condition;
  const isNamed = ({ name }: { name: string }) => name.includes(test);
  const fails = (summary: string): Ruling => ({ evaluated: { ...evaluated, status: 'fails', summary } });

  const unmet = tests.cases.find((each) => isNamed(each) && each.status !== 'passed');
  if (unmet) return fails(`${unmet.name} ${unmet.status === 'failed' ? 'still fails' : 'is skipped'}`);
  if (tests.passed === 0 && tests.counted !== false) return fails('no test passes');
  // Many runners name only what fails, so a name that never showed is believed only of a suite that is all green.
  const wasSeen = historyOf(comparison, condition).some((each) => each.tests?.cases.some(isNamed));
  return wasSeen || tests.failures.length === 0 ? undefined : fails(`no test is called "${test}", and others fail`);
}
