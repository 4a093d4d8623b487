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
import { isOpposed } from '../prove.ts';
import { DIFF_LIMIT, type DiffParts, diffParts } from './diff-parts.ts';
import { type Evidence, earnedPrompt, statementPrompt } from './prompts.ts';

const OUTPUT_CHARACTERS = 3000;

export interface Checker {
  goal: string;
  ask: Ask;
  /** Called once, before the first question. */
  onStart(): void;
}

/** One fresh, read-only invocation of the checker. `problem` says why there is no verdict. */
export type Ask = (prompt: string) => Promise<CheckerVerdict | NoVerdict>;

type NoVerdict = Pick<Finding, 'cut' | 'fault'> & { problem: string };

type Brief = Pick<Evidence, 'goal' | 'check'> & DiffParts;

/** Once nothing else stands in the way, the checker judges the statements and then the diff. It can only take a pass away. */
export async function review(base: Base, candidate: Candidate, proof: Proof, checker: Checker): Promise<Proof> {
  if (isOpposed(proof)) return proof;
  const [evaluated, findings] = [[...proof.evaluated], [...proof.findings]];
  const paths = await unreviewedPaths(base, candidate);
  const hasCommands = evaluated.some(({ condition }) => !['judge', 'signal', 'checklist'].includes(condition.kind));
  const needsReview = paths.length > 0 && hasCommands;
  if (!needsReview && !evaluated.some(({ condition }) => condition.kind === 'judge')) return proof;

  checker.onStart();
  const { parts, remarks } = await diffParts(base.snapshots, base.accepted, candidate.tree, paths);
  const check = [
    ...evaluated.filter(({ status }) => status === 'holds').map(describe),
    ...findings.map(({ message }) => message),
  ];
  const brief = { goal: checker.goal, check: check.join('\n'), parts, remarks: [...remarks, ...unknownFiles(paths)] };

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
  if (needsReview && evaluated.every(({ status }) => status === 'holds'))
    findings.push(await reviewPass(checker.ask, brief));
  return { evaluated, findings };
}

/** The changes that neither a person nor an earlier review has accepted. */
async function unreviewedPaths({ snapshots, tree, accepted }: Base, candidate: Candidate): Promise<string[]> {
  const notTheirs = new Set((await snapshots.compare(tree, candidate.tree)).map(({ path }) => path));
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

function describe({ condition, summary, execution }: Evaluated): string {
  return `${condition.name}: ${summary}\n${execution?.output.slice(-OUTPUT_CHARACTERS) ?? ''}`.trimEnd();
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
    if (!answer.pass) {
      return {
        kind: 'veto',
        blocks: true,
        message: answer.reason || 'It gave no reason.',
        file: answer.file,
        line: answer.line,
      };
    }
    reason = answer.reason;
  }
  return { kind: 'approved', blocks: false, message: reason || 'The checker found the pass earned.' };
}

/** Whether a statement is true. It is about the files, which the checker can read, so the diff is only a help. */
function judgeStatement(ask: Ask, statement: string, { parts, remarks, ...brief }: Brief): ReturnType<Ask> {
  const cut = parts.length === 1 ? [] : ['The diff is too large to show whole: read the files.'];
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
