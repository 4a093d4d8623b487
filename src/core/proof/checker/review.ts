import type { CheckerVerdict } from '../../agents/agent.ts';
import type { Finding } from '../../model/check.ts';
import { DIFF_LIMIT, type DiffParts } from './diff-parts.ts';
import { type Evidence, earnedPrompt, statementPrompt } from './prompts.ts';

/** One fresh, read-only invocation of the checker. `problem` says why there is no verdict. */
export type Ask = (prompt: string) => Promise<CheckerVerdict | NoVerdict>;

export type NoVerdict = Pick<Finding, 'cut' | 'fault'> & { problem: string };

type Brief = Pick<Evidence, 'goal' | 'check'> & DiffParts;

/** Whether a pass was earned. Every part of the diff is read, and one objection is a veto. */
export async function reviewPass(ask: Ask, { parts, remarks, ...brief }: Brief): Promise<Finding> {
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
export function judgeStatement(ask: Ask, statement: string, { parts, remarks, ...brief }: Brief): ReturnType<Ask> {
  const cut = parts.length === 1 ? [] : ['The diff is too large to show whole: read the files.'];
  return ask(statementPrompt(statement, { ...brief, diff: parts[0] ?? '', remarks: [...remarks, ...cut] }));
}

export function noVerdict({ problem, cut, fault }: NoVerdict): Finding {
  return {
    kind: 'no-verdict',
    blocks: true,
    message: `The checker gave no verdict, which is never a pass: ${problem}`,
    cut,
    fault,
  };
}
