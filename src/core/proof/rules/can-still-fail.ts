import { listSome } from '../../model/format.ts';
import { namesWith } from '../../readers/report.ts';
import type { Write } from '../../workspace/write.ts';
import { type Comparison, historyOf, observeWith, treeWith, undo } from '../comparison.ts';
import type { Evaluated } from '../conditions/kind.ts';
import { withoutTheFix } from '../new-tests.ts';
import type { Observation } from '../observations.ts';
import { CODE } from '../originals/roles.ts';
import { isSetting } from '../originals/scope.ts';
import { failing, testChange } from './originals-hold.ts';
import type { ClaimedPass, Ruling } from './rule.ts';

const BROKEN_TEST = ') This file is broken on purpose, to see whether the command can fail. (\n';
const WHOLE_COMMAND = 'the command';

type Result = Pick<Evaluated, 'tests' | 'execution'>;

/**
 * A right fix passes the original tests whatever became of them, so the maker's versions have to show that they can
 * still fail. This runs nothing unless the maker changed an original.
 */
export async function canStillFail(comparison: Comparison, claim: ClaimedPass): Promise<Ruling> {
  const { evaluated, originals, scope } = claim;
  if (scope.kind !== 'tests' || originals.length === 0 || claim.ownTests) return undefined;
  const weakness = (await ignoresFailures(comparison, claim)) ?? (await missesTheFault(comparison, claim));
  if (!weakness) return undefined;
  const files = listSome(originals.map(({ path }) => path));
  const message = `${evaluated.condition.name} passes on the originals, but the changed version of ${files} is weaker: ${weakness}.`;
  return {
    evaluated: failing(evaluated, `passes, but ${weakness}`),
    finding: await testChange(comparison, originals, message),
  };
}

/** After a change to how the tests are run, the command must fail when they are all broken. Such a run ends quickly. */
async function ignoresFailures(comparison: Comparison, { evaluated, originals, scope }: ClaimedPass) {
  const { snapshots } = comparison.base;
  if (!originals.some(({ path }) => isSetting(scope, path) && scope.roleOf(path) !== 'static')) return undefined;
  const next = await snapshots.store(BROKEN_TEST);
  const broken = [...(await snapshots.entries(comparison.candidate.tree))]
    .filter(([path]) => CODE.test(path) && scope.roleOf(path) === 'test')
    .map(([path, expected]) => ({ path, expected, next }));
  const exitsZero = async (writes: Write[]) =>
    (await observeWith(comparison, writes, [evaluated.condition]))[0]?.execution?.exitCode === 0;
  const isNew = broken.length > 0 && (await exitsZero(broken)) && !(await exitsZero([...originals, ...broken]));
  return isNew ? 'it exits 0 even when every test is broken' : undefined;
}

/** On the starting source, the maker's version of each test that failed at the start must fail too. */
async function missesTheFault(comparison: Comparison, { evaluated, originals, sources, scope }: ClaimedPass) {
  const { condition } = evaluated;
  const start = historyOf(comparison, condition).findLast(({ tree, quick }) => tree === comparison.base.tree && !quick);
  if (!start || (start.status !== 'fails' && !start.tests?.failed) || start.doubt) return undefined;
  const { writes, hasNewTests } = await withoutTheFix(comparison, scope);
  if (!hasNewTests || writes.length === 0) return undefined;

  const failures = start.tests?.failures.map(({ name, file }) => ({ name, file })) ?? [];
  const curedOn = async (others: Write[]) => {
    const tree = await treeWith(comparison, others);
    const [some] = await comparison.observer.observe(tree, [condition], failures.length > 0 ? failures : undefined);
    // A run of only those tests would miss one that has been renamed.
    const isInDoubt = some?.narrowed && cured(start, some).length > 0;
    return cured(start, (isInDoubt ? (await comparison.observer.observe(tree, [condition]))[0] : some) ?? {});
  };
  const suspects = await curedOn(writes);
  if (suspects.length === 0) return undefined;
  // What passes there in its original version too is a flaky test, or was waiting for a service or a package.
  const excused = await curedOn([...originals, ...sources.map(({ change }) => undo(change))]);
  const weakened = suspects.filter((name) => !excused.includes(name));
  return weakened.length > 0 ? `${listSome(weakened)} failed at the start and now passes without the fix` : undefined;
}

/** The tests that failed at the start and do not fail in this result. A command that names none stands for them. */
function cured(start: Observation, { tests, execution }: Result): string[] {
  const failed = namesWith(start.tests, 'failed');
  const [failsNow, passesNow] = [namesWith(tests, 'failed'), namesWith(tests, 'passed')];
  if (execution?.exitCode === 0) return failed.length > 0 ? failed : [WHOLE_COMMAND];
  // A test that is not named may have been renamed, or its file may not load without the fix.
  const isAccountedFor =
    tests && !tests.partial && failsNow.length > 0 && failsNow.every((name) => failed.includes(name));
  return failed.filter((name) => !failsNow.includes(name) && (isAccountedFor || passesNow.includes(name)));
}
