import type { Condition } from '../../config/schema.ts';
import type { Comparison } from '../comparison.ts';
import { historyOf, scopeFor } from '../comparison.ts';
import { withDoubt } from '../conditions/command.ts';
import type { Evaluated } from '../conditions/kind.ts';
import type { Observation } from '../observations.ts';
import { divideWork } from '../originals/originals.ts';
import type { Scope } from '../originals/scope.ts';
import type { KnownTests } from '../test-counts.ts';
import { doubtFrom, doubtFromCounts, knownAfter, withoutOldFailures } from '../test-counts.ts';
import type { ClaimedPass, Ruling } from './rule.ts';

/** For each scope, whether a tree has the originals as they are in the base. */
const untouchedTrees = new WeakMap<Scope, Map<string, boolean>>();

/**
 * Exit 0 proves nothing unless the tests ran. If they did in one version of the originals and not in the other, the
 * cause lies in what differs, which is for the next rule to say.
 */
export async function testsRan(comparison: Comparison, claim: ClaimedPass): Promise<Ruling> {
  const { evaluated, onOriginals, originals } = claim;
  // Other names cannot explain a summary that is missing, and accepting the changed tests would not bring it back.
  const suite = evaluated.tests ? 'makers' : 'original';
  const makers = originals.length > 0 ? await compareCounts(comparison, evaluated, suite) : onOriginals;
  return onOriginals.doubt && makers.doubt ? { evaluated: onOriginals } : undefined;
}

/**
 * Holds a green result against what the original tests have been seen to do. In the maker's version names may differ, so
 * only its counts are compared.
 */
export async function compareCounts(
  comparison: Comparison,
  evaluated: Evaluated,
  suite: 'original' | 'makers',
): Promise<Evaluated> {
  const { condition, status, tests } = evaluated;
  if (status !== 'holds' || evaluated.isPresumed) return evaluated;
  const scope = await scopeFor(comparison, condition);
  if (!countsTests(scope)) return evaluated;
  const seen = await knownTests(comparison, condition);
  // Only an `unbroken` holds with failures. They are those of this run's start, where an earlier run's may have had fewer.
  const start = historyOf(comparison, condition).find(
    ({ tree, inherited, quick }) => tree === comparison.base.tree && !inherited && !quick,
  );
  const known = seen && tests?.failures.length ? withoutOldFailures(seen, start?.tests?.passed) : seen;
  const byAllSigns = suite === 'original' && scope.kind === 'tests';
  return withDoubt(evaluated, byAllSigns ? doubtFrom(known, evaluated, scope) : doubtFromCounts(known, tests));
}

/** Sums up every observation of the original tests, the base's own first. */
export async function knownTests(comparison: Comparison, condition: Condition): Promise<KnownTests | undefined> {
  const scope = await scopeFor(comparison, condition);
  const isOfBase = ({ tree }: Observation) => Number(tree === comparison.base.tree);
  let known: KnownTests | undefined;
  for (const { tree, tests, quick } of historyOf(comparison, condition).sort((a, b) => isOfBase(b) - isOfBase(a))) {
    if (tests && !quick && (await hasOriginalTests(comparison, scope, tree))) known = knownAfter(known, tests);
  }
  return known;
}

/** Runs the loop's tests on the base, unless that has been done. It has not if the work began before this run did. */
export async function observeBase(comparison: Comparison, conditions: readonly Condition[]): Promise<void> {
  const { base, observer } = comparison;
  const unknown: Condition[] = [];
  for (const condition of conditions.filter((each) => 'command' in each && base.loop.done.includes(each))) {
    const isKnown = historyOf(comparison, condition).some(({ tree }) => tree === base.tree);
    if (!isKnown && countsTests(await scopeFor(comparison, condition))) unknown.push(condition);
  }
  if (unknown.length > 0) await observer.observe(base.tree, unknown);
}

function countsTests({ kind }: Scope): boolean {
  return kind === 'tests' || kind === 'coverage';
}

async function hasOriginalTests({ base, candidate }: Comparison, scope: Scope, tree: string): Promise<boolean> {
  // For coverage, tests are ordinary source, so only the base is sure to have the original ones.
  if (tree === base.tree || scope.kind !== 'tests') return tree === base.tree;
  const trees = untouchedTrees.get(scope) ?? new Map<string, boolean>();
  const isUntouched = trees.get(tree) ?? (await divideWork(base, { ...candidate, tree }, scope)).originals.length === 0;
  untouchedTrees.set(scope, trees.set(tree, isUntouched));
  return isUntouched;
}
