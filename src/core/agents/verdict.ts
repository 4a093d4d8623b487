import type { Requirement } from '../model/check.ts';
import type { CheckerVerdict } from './agent.ts';
import { amountAt, parseJson, textAt, valueAt } from './json.ts';

const PLACE = { file: { type: 'string' }, line: { type: 'number' } };

/** For an agent that can hold its model to a shape. */
export const VERDICT_SCHEMA = {
  type: 'object',
  properties: {
    pass: { type: 'boolean' },
    reason: { type: 'string' },
    ...PLACE,
    requirements: {
      type: 'array',
      items: {
        type: 'object',
        properties: { text: { type: 'string' }, met: { type: 'boolean' }, test: { type: 'string' }, ...PLACE },
        required: ['text', 'met'],
      },
    },
  },
  required: ['pass', 'reason'],
};

const WORD = /^(?:[*_`#]+ ?)?(PASS|FAIL)(?:ED)?(?![\p{L}\p{N}/?]|_\p{L}| or FAIL)[\s*_`:.,–—-]*(.*)$/u;
const LONGEST_OBJECT_LINES = 400;

/**
 * A verdict is a JSON object with a boolean `pass`, or a line that starts `PASS` or `FAIL`. A checker may quote output
 * that looks like one, so any veto outranks every pass, and a pass beside a verdict that cannot be read is none.
 */
export function readVerdict(message: string): CheckerVerdict | undefined {
  const lines = message.split(/\r?\n/).map((line) => line.trim());
  const verdicts = [...objectVerdicts(lines), ...wordVerdicts(lines)];
  return (
    verdicts.find((verdict) => verdict?.pass === false) ?? (verdicts.includes(undefined) ? undefined : verdicts[0])
  );
}

/** The last `FAIL` line and the last `PASS` line. A word with nothing after it has its reason below it. */
function wordVerdicts(lines: string[]): CheckerVerdict[] {
  return ['FAIL', 'PASS'].flatMap((word) => {
    const index = lines.findLastIndex((line) => WORD.exec(line)?.[1] === word);
    if (index < 0) return [];
    const reason = WORD.exec(lines[index] ?? '')?.[2] || lines.slice(index + 1).join('\n');
    return [{ pass: word === 'PASS', reason: reason.trim() }];
  });
}

/** Last first. `undefined` stands for an object that is cut short or malformed. */
function objectVerdicts(lines: string[]): (CheckerVerdict | undefined)[] {
  const verdicts: (CheckerVerdict | undefined)[] = [];
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    const whole = objectEndingAt(lines, index);
    if (whole) {
      verdicts.push(whole.verdict);
      index = whole.start;
    } else if (/^`*\{\s*"pass"\s*:|"pass"\s*:\s*false/.test(line)) {
      // Inside a sentence, a pass may be a quotation, so only a veto counts.
      const inSentence = asVerdict(objectIn(line));
      if (!inSentence?.pass) verdicts.push(inSentence);
    }
  }
  return verdicts;
}

/** Models often spread the object over several lines, or put it in backticks. */
function objectEndingAt(lines: string[], end: number): { verdict: CheckerVerdict; start: number } | undefined {
  if (!/\}`{0,3}$/.test(lines[end] ?? '')) return undefined;
  let hasKey = false;
  for (let start = end; start >= Math.max(0, end - LONGEST_OBJECT_LINES); start--) {
    const line = lines[start] ?? '';
    hasKey ||= line.includes('"pass"');
    const verdict = hasKey && /^`{0,3}\{/.test(line) && asVerdict(objectIn(lines.slice(start, end + 1).join('\n')));
    if (verdict) return { verdict, start };
  }
  return undefined;
}

function objectIn(text: string): unknown {
  return parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

function asVerdict(value: unknown): CheckerVerdict | undefined {
  const pass = valueAt(value, 'pass');
  if (typeof pass !== 'boolean') return undefined;
  const listed = valueAt(value, 'requirements');
  const requirements = Array.isArray(listed) ? listed.map(asRequirement) : undefined;
  return { pass, reason: textAt(value, 'reason'), ...placeIn(value), ...(requirements && { requirements }) };
}

function asRequirement(value: unknown): Requirement {
  const test = textAt(value, 'test');
  return { text: textAt(value, 'text'), met: valueAt(value, 'met') === true, ...(test && { test }), ...placeIn(value) };
}

function placeIn(value: unknown): Pick<CheckerVerdict, 'file' | 'line'> {
  const [file, line] = [textAt(value, 'file'), amountAt(value, 'line')];
  return { ...(file && { file }), ...(line && { line: Math.trunc(line) }) };
}
