import type { Condition } from '../config/schema.ts';
import type { Finding } from '../model/check.ts';
import type { Comparison } from './comparison.ts';
import { scopeFor } from './comparison.ts';
import type { Evaluated } from './conditions/kind.ts';
import { tryNewTests } from './new-tests.ts';
import { atStart, relativeToBase } from './old-failures.ts';
import type { Proof } from './prove.ts';
import { isOpposed, prove } from './prove.ts';

/** What a run of the tests can say about a goal. */
export interface TestEvidence {
  /** Whether a new or changed test fails on the starting source. It may have no name, if it did not even compile. */
  hasNewTest: boolean;
  /** The tests that fail there and pass now, old ones included. */
  names: string[];
}

/** Changes to the originals that are all that stands in the way of a pass, and the proof as it would be without them. */
export interface TestChanges {
  findings: Finding[];
  ifAccepted: Proof;
  /** They are those of checklist items that already count. */
  areEarlier: boolean;
}

export async function gatherEvidence(given: Comparison, { evaluated }: Proof): Promise<TestEvidence> {
  const comparison = { ...given, observer: relativeToBase(given) };
  const evidence: TestEvidence = { hasNewTest: false, names: [] };
  for (const result of evaluated) {
    if (!(await runsTests(comparison, result))) continue;
    const failing = new Set(result.failures?.map(({ name }) => name));
    const old = atStart(comparison, result.condition)?.tests?.failures.map(({ name }) => name) ?? [];
    const tried = result.newTests ? undefined : await tryNewTests(comparison, result);
    const fresh = tried?.found === 'failing' ? tried.names : result.newTests;
    evidence.hasNewTest ||= fresh !== undefined;
    evidence.names.push(...(fresh ?? []), ...old.filter((name) => !failing.has(name)));
  }
  return { ...evidence, names: [...new Set(evidence.names)] };
}

/** Proves the candidate as `accept` would, so that a person is only ever asked about changes whose approval settles it. */
export async function findTestChanges(comparison: Comparison, proof: Proof): Promise<TestChanges | undefined> {
  const { base, candidate } = comparison;
  const findings = proof.findings.filter(({ blocks }) => blocks);
  if (findings.length === 0 || findings.some(({ kind }) => kind !== 'test-change')) return undefined;
  const conditions = proof.evaluated.map(({ condition }) => condition);

  let [tree, changed] = [base.tree, findings];
  if (base.accepted !== base.tree && base.loop.done.some(({ kind }) => kind === 'checklist')) {
    const sinceLastItem = await proveAgainst(comparison, base.accepted, conditions);
    if (!isOpposed(sinceLastItem)) return { findings, ifAccepted: sinceLastItem, areEarlier: true };
    [tree, changed] = [base.accepted, sinceLastItem.findings.filter(({ kind }) => kind === 'test-change')];
  }
  if (changed.length === 0) return undefined;
  const paths = changed.flatMap((finding) => finding.paths ?? []);
  const makers = await base.snapshots.entries(candidate.tree, paths);
  const approved = await base.snapshots.overlay(tree, new Map(paths.map((path) => [path, makers.get(path) ?? null])));
  const ifAccepted = await proveAgainst(comparison, approved, conditions);
  return isOpposed(ifAccepted) ? undefined : { findings: changed, ifAccepted, areEarlier: false };
}

/** What has been observed of that tree is then the base's own record. */
function proveAgainst({ base, candidate, observer }: Comparison, tree: string, conditions: Condition[]) {
  const history = (condition: Condition) =>
    observer.history(condition).map((each) => (each.tree === tree ? { ...each, base: tree } : each));
  return prove({ ...base, tree }, candidate, conditions, { ...observer, history });
}

async function runsTests(comparison: Comparison, { condition, status }: Evaluated): Promise<boolean> {
  const isCommand = condition.kind === 'run' || condition.kind === 'unbroken' || condition.kind === 'regression';
  return isCommand && status === 'holds' && (await scopeFor(comparison, condition)).kind === 'tests';
}
