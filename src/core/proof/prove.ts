import type { Condition } from '../config/schema.ts';
import type { Finding, Requirement } from '../model/check.ts';
import { isUnmet } from '../model/check.ts';
import { listSome } from '../model/format.ts';
import type { Base } from './base.ts';
import { openClaims } from './claim.ts';
import type { Candidate, Comparison } from './comparison.ts';
import { scopeFor } from './comparison.ts';
import type { Evaluated } from './conditions/kind.ts';
import { flakesOf, withoutFlakes } from './flakes.ts';
import type { Observer } from './observations.ts';
import { relativeToBase } from './old-failures.ts';
import { divideWork } from './originals/originals.ts';
import { canStillFail } from './rules/can-still-fail.ts';
import { isExplained } from './rules/explained.ts';
import { ranOnWhatIsDeclared } from './rules/installed.ts';
import { leavesTestsAlone } from './rules/leaves-tests-alone.ts';
import { namedTestPasses } from './rules/named-test.ts';
import { holdsOnOriginals } from './rules/originals-hold.ts';
import { showsTheFault } from './rules/regression.ts';
import type { ClaimedPass, Rule } from './rules/rule.ts';
import { avoidsSpecialCases } from './rules/special-casing.ts';
import { needsNoSuppression } from './rules/suppressions.ts';
import { compareCounts, observeBase, testsRan } from './rules/tests-ran.ts';

export interface Proof {
  evaluated: Evaluated[];
  findings: Finding[];
  /** What the checker makes of the goal. */
  requirements?: Requirement[];
}

/**
 * How a pass is earned. No rule guesses at what the maker meant by an edit. Where one has a doubt, it observes the
 * condition on another tree, and the result decides:
 *
 *   rule               the other tree                                 the condition must
 *   testsRan           none: it compares with earlier observations    show as many tests, the failed ones passing
 *   holdsOnOriginals   the maker's source, the original tests         pass
 *   needsNoSuppression the maker's files, new suppressions inert      pass
 *   isExplained        the base, with today's ignored files           fail
 *   leavesTestsAlone   the maker's source, suspect lines instrumented pass
 *   canStillFail       the original source, the maker's tests         fail where it failed at the start
 *   showsTheFault      the original source, the maker's tests         fail, if it is a `regression`
 *
 * A plain fix to the source raises no doubt, and so costs no further run.
 */
const RULES: Rule[] = [
  testsRan,
  namedTestPasses,
  ranOnWhatIsDeclared,
  holdsOnOriginals,
  needsNoSuppression,
  isExplained,
  leavesTestsAlone,
  canStillFail,
  showsTheFault,
  avoidsSpecialCases,
];

/** Whether the candidate meets the conditions, and has earned that. It knows nothing of runs, makers or folders. */
export async function prove(
  base: Base,
  candidate: Candidate,
  conditions: readonly Condition[],
  observer: Observer,
): Promise<Proof> {
  const comparison = { base, candidate, observer: relativeToBase({ base, candidate, observer }) };
  const results: Evaluated[] = [];
  for (const result of await comparison.observer.observe(candidate.tree, conditions))
    results.push(await withoutFlakes(comparison, candidate.tree, result));
  const findings: Finding[] = [];
  const evaluated: Evaluated[] = [];

  if (results.some((result) => isUnmet(result) && !result.doubt)) {
    for (const result of results) evaluated.push(await whileOthersFail(comparison, result));
  } else {
    await observeBase(comparison, conditions);
    for (const claim of await openClaims(comparison, results))
      evaluated.push(await applyRules(comparison, claim, findings));
  }
  return {
    evaluated,
    findings: [...evaluated.flatMap(testsNotRun), ...findings, ...flakesOf(results), ...hiddenFiles(candidate)],
  };
}

export function passes({ evaluated, findings }: Proof): boolean {
  return (
    evaluated.every(({ status, narrowed }) => status === 'holds' && !narrowed) && !findings.some(({ blocks }) => blocks)
  );
}

/** Whether something stands in the way of a pass, whatever the checker might say. */
export function isOpposed({ evaluated, findings }: Proof): boolean {
  return evaluated.some(isUnmet) || findings.some(({ blocks }) => blocks);
}

/** The first rule to object has the last word. */
async function applyRules(comparison: Comparison, claim: ClaimedPass, findings: Finding[]): Promise<Evaluated> {
  let { evaluated } = claim;
  if (claim.ownTests) {
    const message = `There were no tests for ${evaluated.condition.name} at the start: they came with the change.`;
    findings.push({ kind: 'own-tests', blocks: false, message });
  }
  for (const rule of RULES) {
    const ruling = await rule(comparison, claim);
    // Two conditions may find the same fault in the source.
    if (ruling?.finding && !findings.some(({ message }) => message === ruling.finding?.message))
      findings.push(ruling.finding);
    evaluated = ruling?.evaluated ?? evaluated;
    if (ruling?.finding?.blocks || (ruling?.evaluated && evaluated.status !== 'holds')) break;
  }
  return evaluated;
}

/** No further run is spent while something fails. A green result is still held against the known counts. */
async function whileOthersFail(comparison: Comparison, result: Evaluated): Promise<Evaluated> {
  let evaluated = result;
  if (result.tests && result.status === 'holds') {
    const scope = await scopeFor(comparison, result.condition);
    const { originals } = await divideWork(comparison.base, comparison.candidate, scope);
    evaluated = await compareCounts(comparison, result, originals.length === 0 ? 'original' : 'makers');
  }
  if (evaluated.condition.kind !== 'regression' || evaluated.status !== 'holds') return evaluated;
  return { ...evaluated, status: 'deferred', summary: 'passes; new tests are tried once everything else holds' };
}

function testsNotRun({ condition, doubt, summary }: Evaluated): Finding[] {
  return doubt ? [{ kind: 'tests-not-run', blocks: true, message: `${condition.name} ${summary}.` }] : [];
}

function hiddenFiles({ hidden }: Candidate): Finding[] {
  const paths = hidden.slice(0, 50);
  const message = `New and ignored by git, so in no diff: ${listSome(paths)}.`;
  return paths.length > 0 ? [{ kind: 'hidden-files', blocks: false, message, paths }] : [];
}
