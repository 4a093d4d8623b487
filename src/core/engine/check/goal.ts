import type { Finding } from '../../model/check.ts';
import { isUnmet } from '../../model/check.ts';
import { offersFor } from '../../model/outcome.ts';
import { lastCheck, type RunState } from '../../model/state.ts';
import { startOf } from '../../proof/base.ts';
import type { GoalQuestion } from '../../proof/checker/prompts.ts';
import type { Checker, Opinion } from '../../proof/checker/review.ts';
import { review, unreviewedPaths } from '../../proof/checker/review.ts';
import type { Comparison } from '../../proof/comparison.ts';
import type { TestChanges, TestEvidence } from '../../proof/goal.ts';
import { findTestChanges, gatherEvidence } from '../../proof/goal.ts';
import { observeStart } from '../../proof/old-failures.ts';
import type { Proof } from '../../proof/prove.ts';
import { isOpposed, passes } from '../../proof/prove.ts';
import { unweighed } from '../../proof/rules/special-casing.ts';
import { canSeeGoal } from '../goal.ts';
import type { Run } from '../run.ts';
import type { Demands } from './checked.ts';

/** A proof with all that can be found out about the goal without a model. */
export interface GoalProof {
  /** Against the originals. */
  proof: Proof;
  /** What the checker is to read: the same, or the proof as it would be once `changes` were accepted. */
  toReview: Proof;
  changes?: TestChanges;
  evidence?: TestEvidence;
  /** What this check has to confirm beyond its conditions. `untouched`: a loop file's goal, before any work on it. */
  subject?: 'goal' | 'untouched' | 'item';
}

const NO_CHANGE = 'No file has changed, so nothing shows that the goal was met. There may have been nothing to do.';
const NO_NEW_TEST =
  'The conditions held before the work too. With no checker, only a new test that fails on the starting source can confirm the goal, and there is none.';

/** This may run commands on other trees, so it is part of the check of the files. */
export async function proveGoal(
  run: Run,
  comparison: Comparison,
  proof: Proof,
  { turn, item }: Pick<Demands, 'item'> & { turn: number },
): Promise<GoalProof> {
  const { info, items } = run.record.state;
  if (turn === 0 && info.owesTurn) return { proof, toReview: proof };
  const subject = item === undefined ? subjectOf(run, turn) : 'item';
  const isWeighed = subject !== undefined || items.some(({ held }) => held);
  const changes = isWeighed ? await findTestChanges(comparison, proof) : undefined;
  if (changes && !info.checker) changes.ifAccepted.findings = changes.ifAccepted.findings.map(unweighed);
  const toReview = changes?.ifAccepted ?? proof;
  const weighed = { proof, toReview, changes, subject };
  if (isOpposed(toReview) || !subject || subject === 'untouched') return weighed;

  const isTyped = subject === 'goal' && info.goalKind === 'typed';
  if (isTyped && !(await hasWork(comparison, run.record.state))) return unconfirmed(weighed, NO_CHANGE);
  const needsNewTest = isTyped && !info.checker && !changes && (await heldAtStart(comparison, run.record.state));
  const isNeeded = info.checker ? subject === 'goal' : needsNewTest || (changes && !changes.areEarlier);
  const evidence = isNeeded ? await gatherEvidence(sinceLastItem(comparison, subject), toReview) : undefined;
  return needsNewTest && !evidence?.hasNewTest ? unconfirmed(weighed, NO_NEW_TEST) : { ...weighed, evidence };
}

/** The checker's part, which gives `toReview` with its opinion. */
export async function reviewGoal(
  run: Run,
  comparison: Comparison,
  weighed: GoalProof,
  checker: Checker,
  given?: Opinion,
) {
  const { toReview, changes, evidence, subject } = weighed;
  const { state } = run.record;
  const question: GoalQuestion | undefined =
    subject === 'goal' || subject === 'untouched'
      ? {
          notes: state.notes,
          message: (state.turns.at(-1) ?? run.earlier?.state.turns.at(-1))?.maker?.message ?? '',
          tests: evidence?.names ?? [],
          isUntouched: subject === 'untouched',
        }
      : undefined;
  const changedTests = changes?.areEarlier ? undefined : changes?.findings;
  const approval = given ?? earlierApproval(run, comparison);
  const reviewed = await review(comparison, toReview, checker, { goal: question, changedTests, approval });
  return subject === 'untouched' ? startsTurnOnlyIfNamed(reviewed) : reviewed;
}

/**
 * Changed tests that the goal calls for still wait for a person, but the maker is not sent back for them. A checklist
 * item counts meanwhile.
 */
export function settleTestChanges({ proof, changes, evidence, subject }: GoalProof, reviewed: Proof, run: Run): Proof {
  if (!changes) return reviewed;
  const isCalledFor = changes.areEarlier || run.record.state.info.checker !== null || evidence?.hasNewTest;
  const added = reviewed.findings.filter((finding) => !changes.ifAccepted.findings.includes(finding));
  const { requirements } = reviewed;
  if (!passes(reviewed) || !isCalledFor)
    return { ...proof, requirements, findings: [...proof.findings, ...added.filter(({ kind }) => kind === 'veto')] };

  const blocks = subject !== 'item';
  const expect = (finding: Finding) =>
    finding.kind === 'test-change' ? { ...finding, expected: true, blocks } : finding;
  if (!blocks) return { ...reviewed, findings: [...changes.findings.map(expect), ...reviewed.findings] };
  const judged = new Map(reviewed.evaluated.map((each) => [each.condition, each]));
  return {
    evaluated: proof.evaluated.map((each) => (each.status === 'deferred' && judged.get(each.condition)) || each),
    findings: [...proof.findings.map(expect), ...added],
    requirements,
  };
}

function subjectOf({ record: { state }, loop, earlier }: Run, turn: number): GoalProof['subject'] {
  const { goalKind, goalSince, against, caps, checker } = state.info;
  if (!goalKind) return undefined;
  // A person who accepts work has confirmed it. Where they accept only changed tests, a checker still reads the rest.
  const ending = caps.turns === 0 ? earlier?.state.ending : undefined;
  if (earlier && ending && offersFor(earlier.state, ending).includes('accept'))
    return ending.reason === 'test-change' && checker ? 'goal' : undefined;
  if (turn > 0 || goalKind === 'typed' || goalSince || against || state.inherited.length > 0) return 'goal';
  return loop.schedule ? undefined : 'untouched';
}

/** The checker is not paid again for files that it has approved, when a person accepts their changed tests. */
function earlierApproval({ earlier, caps }: Run, { candidate }: Comparison) {
  const check = earlier && caps.turns === 0 ? lastCheck(earlier.state) : null;
  const wasExpected = check?.tree === candidate.tree && check.findings.some(({ expected }) => expected);
  const finding = wasExpected ? check.findings.findLast(({ kind }) => kind === 'approved') : undefined;
  return finding && { finding, requirements: check?.requirements };
}

/** Before any work, a checker's silence or vague doubt is no reason to pay for a turn. */
function startsTurnOnlyIfNamed(reviewed: Proof): Proof {
  if (reviewed.evaluated.some(isUnmet)) return reviewed;
  const findings = reviewed.findings.map((finding): Finding => {
    if (!finding.blocks || finding.kind === 'veto') return finding;
    const message = `The checker gave no verdict on the goal, so it is not confirmed. ${finding.fault?.message ?? ''}`;
    return { kind: 'no-verdict', blocks: false, message: message.trim() };
  });
  return { ...reviewed, findings };
}

function unconfirmed(weighed: GoalProof, message: string): GoalProof {
  const { toReview } = weighed;
  const findings = [...toReview.findings, { kind: 'unconfirmed', blocks: true, message } as const];
  return { ...weighed, toReview: { ...toReview, findings } };
}

async function hasWork({ base, candidate }: Comparison, { info }: RunState): Promise<boolean> {
  const tree = startOf(base);
  if (info.goalSince && info.goalSince !== tree && info.goalSince !== candidate.tree) return true;
  return (await unreviewedPaths({ ...base, tree, accepted: tree }, candidate)).length > 0;
}

async function heldAtStart(comparison: Comparison, { firstCheck, inherited, info }: RunState): Promise<boolean> {
  const { base, observer } = comparison;
  const telling = base.loop.done.filter(canSeeGoal);
  const wasOfStart = firstCheck && inherited.length === 0 && !info.against;
  for (const condition of telling) {
    const first = wasOfStart ? firstCheck.conditions.find(({ name }) => name === condition.name) : undefined;
    // A server that is already running cannot be asked about another tree.
    if (condition.kind === 'regression' || (!first && condition.kind === 'http')) return false;
    const result =
      first ??
      ('command' in condition
        ? await observeStart(comparison, condition)
        : (await observer.observe(startOf(base), [condition]))[0]);
    if (result && isUnmet(result)) return false;
  }
  return true;
}

/** An item's own tests are those that came after the last accepted one. */
function sinceLastItem(comparison: Comparison, subject: GoalProof['subject']): Comparison {
  const { base } = comparison;
  return subject === 'item' ? { ...comparison, base: { ...base, tree: base.accepted } } : comparison;
}
