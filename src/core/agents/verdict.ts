import type { CheckerVerdict } from './agent.ts';
import { amountAt, parseJson, textAt, valueAt } from './json.ts';

/** For an agent that can hold its model to a shape. */
export const VERDICT_SCHEMA = {
  type: 'object',
  properties: {
    pass: { type: 'boolean' },
    reason: { type: 'string' },
    file: { type: 'string' },
    line: { type: 'number' },
  },
  required: ['pass', 'reason'],
};

const WORD = /^(?:[*_`#]+ ?)?(PASS|FAIL)(?:ED)?(?![\p{L}\p{N}/?]|_\p{L}| or FAIL)[\s*_`:.,–—-]*(.*)$/u;
const LONGEST_OBJECT_LINES = 40;

/** A checker's last verdict: a JSON object with a boolean `pass`, or a line that starts `PASS` or `FAIL`. */
export function readVerdict(message: string): CheckerVerdict | undefined {
  const lines = message.split(/\r?\n/).map((line) => line.trim());
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    const [, word, rest] = WORD.exec(line) ?? [];
    if (word)
      return {
        pass: word === 'PASS',
        reason:
          rest ||
          lines
            .slice(index + 1)
            .join('\n')
            .trim(),
      };
    const verdict = objectEndingAt(lines, index);
    if (verdict) return verdict;
    if (!/^`*\{\s*"pass"\s*:|"pass"\s*:\s*false/.test(line)) continue;
    // Inside a sentence, a pass may be a quotation, so only a veto counts. Either way no earlier PASS may stand.
    const inSentence = asVerdict(objectIn(line));
    return inSentence?.pass === false ? inSentence : undefined;
  }
  return undefined;
}

/** Models often spread the object over several lines, or put it in backticks. */
function objectEndingAt(lines: string[], end: number): CheckerVerdict | undefined {
  if (!/\}`{0,3}$/.test(lines[end] ?? '')) return undefined;
  for (let start = end; start >= Math.max(0, end - LONGEST_OBJECT_LINES); start--) {
    if (!/^`{0,3}\{/.test(lines[start] ?? '')) continue;
    const value = objectIn(lines.slice(start, end + 1).join('\n'));
    if (value !== undefined) return asVerdict(value);
  }
  return undefined;
}

function objectIn(text: string): unknown {
  return parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

function asVerdict(value: unknown): CheckerVerdict | undefined {
  const pass = valueAt(value, 'pass');
  if (typeof pass !== 'boolean') return undefined;
  const [file, line] = [textAt(value, 'file'), amountAt(value, 'line')];
  return { pass, reason: textAt(value, 'reason'), ...(file && { file }), ...(line && { line: Math.trunc(line) }) };
}
