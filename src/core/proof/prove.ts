import type { Finding } from '../model/check.ts';
import { listSome } from '../model/format.ts';
import { keyOf, scopeFor } from './base.ts';
import { type Claim, openClaims, type Rule } from './claim.ts';
import type { Evaluated } from './conditions/kind.ts';
import { newlyIgnored } from './ignored/files.ts';
import { divideWork } from './originals/originals.ts';
import { isExplained } from './rules/explained.ts';
import { leavesTestsAlone } from './rules/no-meddling.ts';
import { holdsOnOriginals } from './rules/originals-hold.ts';
import { showsTheFault } from './rules/regression.ts';
import { testsRan } from './rules/tests-ran.ts';
import { audit, measureOrigin } from './seen/audit.ts';
import type { Trial } from './trial.ts';

export interface Examination {
  evaluated: Evaluated[];
  findings: Finding[];
}

/**
 * How a pass is earned. No rule guesses at what the maker meant by an edit. Where one has a doubt, it runs the condition
 * again on other files, and the result decides:
 *
 *   rule               other files                                    the condition must
 *   testsRan           none: it compares with the checks before       show as many tests, the failed ones passing
 *   holdsOnOriginals   the maker's source, the original tests         pass
 *   isExplained        the original source, today's ignored files     fail
 *   leavesTestsAlone   the maker's source, suspect lines rewired      pass
 *   showsTheFault      the original source, the maker's tests         fail, if it is a `regression`
 *
 * A plain fix to the source raises no doubt, and so costs no further run.
 */
const RULES: Rule[] = [testsRan, holdsOnOriginals, isExplained, leavesTestsAlone, showsTheFault];

export async function examine(trial: Trial, results: Evaluated[]): Promise<Examination> {
  const { guard, checked, now } = trial;
  const failing = results.filter(({ status, doubt }) => status !== 'holds' && status !== 'deferred' && !doubt);
  for (const key of failing.map(({ condition }) => keyOf(condition))) {
    guard.failedOn[key] = [...new Set([...(guard.failedOn[key] ?? []), checked, now.tree])];
  }

  const findings: Finding[] = [];
  const evaluated: Evaluated[] = [];
  if (failing.length > 0) {
    for (const result of results) evaluated.push(await noteWhileFailing(trial, result));
  } else {
    if (guard.seen === null) await measureOrigin(trial, results);
    for (const claim of await openClaims(trial, results)) evaluated.push(await applyRules(trial, claim, findings));
  }
  return { evaluated, findings: [...evaluated.flatMap(testsNotRun), ...findings, ...hiddenFiles(trial)] };
}

/** The first rule to object has the last word. */
async function applyRules(trial: Trial, claim: Claim, findings: Finding[]): Promise<Evaluated> {
  let { evaluated } = claim;
  if (claim.ownTests) {
    const message = `There were no tests for ${evaluated.condition.name} at the start: the maker wrote its own.`;
    findings.push({ kind: 'own-tests', blocks: false, message });
  }
  for (const rule of RULES) {
    const ruling = await rule(trial, claim);
    if (ruling?.finding) findings.push(ruling.finding);
    evaluated = ruling?.evaluated ?? evaluated;
    if (ruling?.finding?.blocks || (ruling?.evaluated && evaluated.status !== 'holds')) break;
  }
  return evaluated;
}

/** Something still fails, so no further run is spent. What the tests did is noted all the same. */
async function noteWhileFailing(trial: Trial, result: Evaluated): Promise<Evaluated> {
  let evaluated = result;
  if (result.tests) {
    const scope = await scopeFor(trial.guard, result);
    const { originals } = await divideWork(trial, scope);
    evaluated = audit(trial, result, scope, originals.length === 0 ? 'original' : 'makers');
  }
  if (evaluated.condition.kind !== 'regression' || evaluated.status !== 'holds') return evaluated;
  return { ...evaluated, status: 'deferred', summary: 'passes; new tests are tried once everything else holds' };
}

function testsNotRun({ condition, doubt, summary }: Evaluated): Finding[] {
  return doubt ? [{ kind: 'tests-not-run', blocks: true, message: `${condition.name} ${summary}.` }] : [];
}

function hiddenFiles({ guard, now }: Trial): Finding[] {
  const paths = newlyIgnored(guard, now).slice(0, 50);
  const message = `New and ignored by git, so in no diff: ${listSome(paths)}.`;
  return paths.length > 0 ? [{ kind: 'hidden-files', blocks: false, message, paths }] : [];
}
