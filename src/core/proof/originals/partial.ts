import type { TestReport } from '../../readers/report.ts';
import type { Write } from '../../workspace/write.ts';
import type { Comparison } from '../comparison.ts';
import { treeWith } from '../comparison.ts';
import type { Evaluated } from '../conditions/kind.ts';
import { chooseTests, wholeFile } from '../narrowing.ts';
import type { ClaimedPass } from '../rules/rule.ts';
import { compareCounts, knownTests } from '../rules/tests-ran.ts';
import { weakerThan } from '../test-counts.ts';
import { isIsolated } from './isolated.ts';
import { divideWork } from './originals.ts';
import { ROLES } from './scope.ts';

/**
 * The result on the originals, where only test files differ, without running the rest of the suite again. The changed
 * files and the tests that have failed are run in both versions. All other tests are the same files on the same source,
 * and have just passed. Nothing, if that leaves any doubt: the whole command then decides.
 */
export async function partlyOnOriginals(comparison: Comparison, claim: ClaimedPass): Promise<Evaluated | undefined> {
  const { base, candidate, observer } = comparison;
  const { evaluated, originals, scope } = claim;
  const { condition, tests: whole } = evaluated;
  if (originals.length === 0 || !whole || evaluated.status !== 'holds') return undefined;
  if (!observer.mayNarrow(condition)) return undefined;
  const { tests, changed, objections } = await chooseTests(comparison, condition, candidate.tree);
  for (const write of originals)
    if (!changed.includes(write.path) || !(await isIsolated(base, scope, write))) return undefined;
  // A partial run leaves out the command's linters, so the maker's tests must not have silenced them.
  const asLint = await divideWork(base, candidate, { ...scope, kind: 'static', roles: ROLES.static });
  if (asLint.originals.length > 0) return undefined;

  const makers = await observer.observeSome(candidate.tree, condition, tests);
  if (!makers?.tests || !passesAlone(makers, objections)) return undefined;
  const added = new Set(originals.filter(({ next }) => !next).map(({ path }) => wholeFile(base, path).file));
  const old = tests.filter(({ name, file }) => name || !added.has(file));
  const before =
    old.length > 0 ? await observer.observeSome(await treeWith(comparison, originals), condition, old) : null;
  // Original tests that do not load may only be looking for a module that has moved.
  if (before?.tests?.failed && !before.tests.partial && objections(before).length > 0) return before;
  if (before === undefined || (before && !passesAlone(before, objections))) return undefined;
  if (before && weakerThan(before.tests, makers.tests)) return undefined;

  const composed = { ...evaluated, narrowed: true, tests: exchanged(whole, makers.tests, before?.tests) };
  return (await compareCounts(comparison, composed, 'original')).doubt ? undefined : composed;
}

/**
 * The changed test files on another tree, if one of them fails there. A file can be run by name though the suite leaves
 * it out, so the counts on the originals must have shown that the whole run had all of these tests.
 */
export async function partlyFailing(comparison: Comparison, evaluated: Evaluated, writes: Write[]) {
  const { base, candidate, observer } = comparison;
  const { condition, tests: whole } = evaluated;
  const known = await knownTests(comparison, condition);
  const isInSuite = whole?.counted === false ? /^(go|gradle)$/.test(whole.runner) : known?.countedAll;
  if (!evaluated.isPartlyRunOnOriginals || !isInSuite) return undefined;
  const { changed } = await chooseTests(comparison, condition, candidate.tree);
  const files = changed.map((path) => wholeFile(base, path));
  // A test that fails whenever it runs alone would show nothing.
  if ((await observer.observeSome(candidate.tree, condition, files))?.status !== 'holds') return undefined;
  const result = await observer.observeSome(await treeWith(comparison, writes), condition, files);
  return result?.failures?.some(({ name }) => !known?.failed.includes(name)) ? result : undefined;
}

function passesAlone(result: Evaluated, objections: (result: Evaluated) => unknown[]): boolean {
  const hasOnlyOldFailures = Boolean(result.tests?.failures.length) && objections(result).length === 0;
  return result.status === 'holds' || hasOnlyOldFailures;
}

/** The whole run's report, with the original versions' results in place of the maker's. */
function exchanged(whole: TestReport, makers: TestReport, original: TestReport | undefined): TestReport {
  if (whole.counted === false) return whole;
  const replaced = new Set(makers.cases.map(({ name }) => name));
  // A runner may count the tests that it was told to leave out as skipped, and those are the same in both versions.
  const skipped = original ? whole.skipped - makers.skipped + original.skipped : whole.skipped;
  return {
    ...whole,
    passed: whole.passed - makers.passed + (original?.passed ?? 0),
    skipped: Math.max(0, skipped),
    cases: [...whole.cases.filter(({ name }) => !replaced.has(name)), ...(original?.cases ?? [])],
  };
}
