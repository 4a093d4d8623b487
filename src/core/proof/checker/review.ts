import type { CheckerVerdict } from '../../agents/agent.ts';
import type { Finding } from '../../model/check.ts';
import { listSome } from '../../model/format.ts';
import { coverOf } from '../../workspace/names.ts';
import type { TreeChange } from '../../workspace/snapshots.ts';
import type { Base } from '../base.ts';
import type { Candidate } from '../comparison.ts';
import type { Evaluated } from '../conditions/kind.ts';
import { kindByName } from '../originals/roles.ts';
import type { Proof } from '../prove.ts';
import { DIFF_LIMIT, type DiffParts, diffParts } from './diff-parts.ts';
import { type Evidence, earnedPrompt, type GoalQuestion, goalPrompt, statementPrompt } from './prompts.ts';
import { lackOfEvidence, withRealEvidence } from './requirements.ts';

const OUTPUT_CHARACTERS = 3000;
const DIFF_IS_CUT = 'The diff is too large to show whole: read the files.';

export interface Checker {
  goal: string;
  /** A model must back a pass of the goal with evidence. A command's verdict is taken as it is. */
  givesEvidence: boolean;
  ask: Ask;
  /** Called once, before the first question. */
  onStart(): void;
}

/** One fresh, read-only invocation of the checker. `problem` says why there is no verdict. */
export type Ask = (prompt: string) => Promise<CheckerVerdict | NoVerdict>;

type Work = { base: Base; candidate: Candidate };

type NoVerdict = Pick<Finding, 'cut' | 'fault'> & { problem: string };

type Brief = Pick<Evidence, 'goal' | 'check' | 'changedTests'> & DiffParts;

export type Opinion = Pick<Proof, 'requirements'> & { finding: Finding };

/** What the checker is asked beyond whether the pass was earned. */
interface Questions {
  goal?: GoalQuestion;
  /** Changes to the originals that the pass depends on. */
  changedTests?: Finding[];
  /** Its opinion of these very files, which it need not give again. */
  approval?: Opinion;
}

/** Once nothing else stands in the way, the checker judges the statements and then the diff. It can only take a pass away. */
export async function review(work: Work, proof: Proof, checker: Checker, questions: Questions): Promise<Proof> {
  const { base, candidate } = work;
  const { goal, approval } = questions;
  const [evaluated, findings] = [[...proof.evaluated], [...proof.findings]];
  const paths = await unreviewedPaths(base, candidate);
  const hasCommands = evaluated.some(({ condition }) => !['judge', 'signal', 'checklist'].includes(condition.kind));
  const needsReview = goal !== undefined || (paths.length > 0 && hasCommands);
  if (!needsReview && !evaluated.some(({ condition }) => condition.kind === 'judge')) return proof;

  if (!approval) checker.onStart();
  const { parts, remarks } = await diffParts(base.snapshots, base.accepted, candidate.tree, paths);
  const check = [
    ...evaluated.filter(({ status }) => status === 'holds').map(describe),
    ...findings.map(({ message }) => message),
  ];
  const brief = {
    goal: checker.goal,
    check: check.join('\n'),
    changedTests: questions.changedTests?.map(({ message }) => message).join('\n'),
    parts,
    remarks: [...remarks, ...unknownFiles(paths)],
  };

  for (const [at, each] of evaluated.entries()) {
    if (each.condition.kind !== 'judge') continue;
    const answer = await judgeStatement(checker.ask, each.condition.statement, brief);
    if ('problem' in answer) {
      evaluated[at] = { ...each, status: 'error', summary: 'the checker gave no verdict' };
      return { evaluated, findings: [...findings, noVerdict(answer)] };
    }
    const summary = answer.reason || `the checker finds it ${answer.pass}`;
    evaluated[at] = { ...each, status: answer.pass ? 'holds' : 'fails', summary };
  }
  if (!needsReview || evaluated.some(({ status }) => status !== 'holds')) return { evaluated, findings };
  const { finding, requirements } =
    approval ??
    (goal ? await reviewGoal(work, checker, goal, brief) : { finding: await reviewPass(checker.ask, brief) });
  return { evaluated, findings: [...findings, finding], requirements };
}

/** The changes that neither a person nor an earlier review has accepted. */
export async function unreviewedPaths({ snapshots, tree, accepted }: Base, candidate: Candidate): Promise<string[]> {
  const notTheirs = new Set(await snapshots.changedPaths(tree, candidate.tree));
  const changes = await snapshots.compare(accepted, candidate.tree);
  // A file that a check makes, such as its report, is not the maker's. One that it rewrites may be.
  const isReviewed = ({ path, before }: TreeChange) =>
    notTheirs.has(path) && !coverOf(new Set(candidate.hidden), path) && (before || !candidate.outputs.has(path));
  return changes.filter(isReviewed).map(({ path }) => path);
}

function unknownFiles(paths: string[]): string[] {
  const unknown = listSome(
    paths.filter((path) => kindByName(path) === 'unknown'),
    30,
  );
  const question = 'If one holds what the tests expect, a change to it is a change to the tests.';
  return unknown ? [`These changed files are not known to be either source or tests: ${unknown}. ${question}`] : [];
}

function describe({ condition, summary, execution, isPresumed }: Evaluated): string {
  const rest = isPresumed ? '. The other tests are being run, and your verdict counts only if they pass.' : '';
  return `${condition.name}: ${summary}${rest}\n${execution?.output.slice(-OUTPUT_CHARACTERS) ?? ''}`.trimEnd();
}

/** Whether a pass was earned. Every part of the diff is read, and one objection is a veto. */
async function reviewPass(ask: Ask, { parts, remarks, ...brief }: Brief): Promise<Finding> {
  if (parts.length === 0) {
    const message = `the diff is over ${DIFF_LIMIT}, too large for the checker to read, so a person has to.`;
    return { kind: 'too-large', blocks: true, message };
  }
  let reason = '';
  for (const [at, diff] of parts.entries()) {
    const position =
      parts.length > 1 ? [`This is part ${at + 1} of ${parts.length}; the others are read separately.`] : [];
    const answer = await ask(earnedPrompt({ ...brief, diff, remarks: [...remarks, ...position] }));
    if ('problem' in answer) return noVerdict(answer);
    if (!answer.pass) return veto(answer);
    reason = answer.reason;
  }
  return { kind: 'approved', blocks: false, message: reason || 'The checker found the pass earned.' };
}

/** One question covers the pass and the goal, unless the diff has several parts. A pass on no evidence is asked for again. */
async function reviewGoal(work: Work, checker: Checker, goal: GoalQuestion, brief: Brief): Promise<Opinion> {
  const { parts, remarks } = brief;
  const earned = parts.length === 1 ? undefined : await reviewPass(checker.ask, brief);
  if (earned?.blocks) return { finding: earned };

  const evidence = { ...brief, diff: parts[0] ?? '', remarks: earned ? [...remarks, DIFF_IS_CUT] : remarks };
  for (let complaint: string | undefined; ;) {
    const answer = await checker.ask(goalPrompt(goal, evidence, complaint));
    if ('problem' in answer) return { finding: noVerdict(answer) };
    const listed = await withRealEvidence(work, answer.requirements ?? [], goal.tests);
    const requirements = listed.length > 0 ? listed : undefined;
    const unmet = listed.filter(({ met }) => !met).map(({ text }) => text);
    const isNamed = unmet.length > 0 || (!checker.givesEvidence && answer.reason !== '');
    if (!answer.pass && goal.isUntouched && !isNamed)
      return { finding: noVerdict({ problem: 'it named nothing that is missing.' }) };
    if (!answer.pass) return { finding: veto(answer), requirements };
    if (unmet.length > 0) return { finding: veto({ reason: `Not met: ${listSome(unmet)}` }), requirements };

    const lack = checker.givesEvidence ? lackOfEvidence(listed) : undefined;
    const approved = {
      kind: 'approved',
      blocks: false,
      message: answer.reason || 'The checker finds the goal met.',
    } as const;
    if (!lack) return { finding: approved, requirements };
    const message = `The checker passed the goal, but twice ${lack}.`;
    if (complaint) return { finding: { kind: 'unconfirmed', blocks: true, byChecker: true, message }, requirements };
    complaint = lack;
  }
}

function veto({ reason, file, line }: Omit<CheckerVerdict, 'pass'>): Finding {
  return { kind: 'veto', blocks: true, message: reason || 'It gave no reason.', file, line };
}

/** Whether a statement is true. It is about the files, which the checker can read, so the diff is only a help. */
function judgeStatement(ask: Ask, statement: string, { parts, remarks, ...brief }: Brief): ReturnType<Ask> {
  const cut = parts.length === 1 ? [] : [DIFF_IS_CUT];
  return ask(statementPrompt(statement, { ...brief, diff: parts[0] ?? '', remarks: [...remarks, ...cut] }));
}

function noVerdict({ problem, cut, fault }: NoVerdict): Finding {
  return {
    kind: 'no-verdict',
    blocks: true,
    message: `The checker gave no verdict, which is never a pass: ${problem}`,
    cut,
    fault,
  };
}
