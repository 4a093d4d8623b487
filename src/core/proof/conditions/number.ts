import type { ConditionOf } from '../../config/schema.ts';
import { clip } from '../../model/format.ts';
import { bounded } from './bounded.ts';
import { judgeCommand } from './command.ts';
import type { Context, Evaluation, Execution } from './kind.ts';

type Found = { value: number; source: string } | Pick<Evaluation, 'status' | 'summary'>;

/** Digits with whatever separates them. Those inside a word, as in `p95` or `x86_64`, are no number. */
const NUMERAL = /(?<![\w.])(?:(?<![-+])[-+−])?(?:\d|\.\d)(?:[.,_']?\d)*(?:e[-+]?\d+)?/gi;
const PLAIN = /^[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;
/** A second comma, or a point after it, shows that the comma is not a decimal one. */
const GROUPED = /^[-+]?\d{1,3}(?:(?:,\d{3}){2,}(?:\.\d+)?|,\d{3}\.\d+|(?:[_']\d{3})+(?:\.\d+)?)$/;
const COUNTER = /\b(?:[ef]?grep|rg|wc)\b/;

export async function evaluateNumber(condition: ConditionOf<'number'>, context: Context): Promise<Evaluation> {
  const execution = await context.execute(condition.command);
  if (!isTrusted(condition.command, execution)) return { ...judgeCommand(execution), score: undefined };

  const found = condition.pattern
    ? byPattern(condition.pattern, execution.output, context)
    : onLastLine(execution.stdout);
  if ('status' in found) return { ...found, execution };
  const { atLeast = -Infinity, atMost = Infinity } = condition;
  const distance = Math.max(atLeast - found.value, found.value - atMost, 0);
  const wanted = [atLeast > -Infinity && `at least ${atLeast}`, atMost < Infinity && `at most ${atMost}`].filter(
    Boolean,
  );
  const summary = `is ${found.value}${found.source}; wants ${wanted.join(' and ')}`;
  return { status: distance === 0 ? 'holds' : 'fails', summary, score: 0 - distance, measured: found.value, execution };
}

/**
 * A command that broke may still print a number: `missing | wc -l` prints 0. But grep exits 1 when it counts none, and
 * so does a linter whose findings are being counted. Those say nothing on stderr.
 */
function isTrusted(command: string, { exitCode, notStarted, output, stdout }: Execution): boolean {
  if (exitCode === 0) return true;
  return (exitCode === 1 || exitCode === 2) && !notStarted && output === stdout && COUNTER.test(command);
}

function onLastLine(stdout: string): Found {
  const text = stdout.trimEnd();
  const line = text.slice(text.lastIndexOf('\n') + 1).trim();
  return line
    ? onlyNumberIn(line, 'its last line')
    : { status: 'fails', summary: 'prints nothing on stdout; wants a number' };
}

function byPattern(pattern: string, output: string, { timeoutMs }: Context): Found {
  const text = output.replaceAll('\r\n', '\n');
  const search = () => Array.from(text.matchAll(new RegExp(pattern, 'dgm')), (match) => wholeNumeral(text, match));
  const matches = bounded('`pattern`', search, timeoutMs);
  if ('problem' in matches) return { status: 'error', summary: matches.problem };
  const texts = matches.value.filter(Boolean);
  const last = texts.at(-1);
  if (last === undefined) return { status: 'fails', summary: `prints nothing that matches /${pattern}/` };
  const found = onlyNumberIn(last.trim(), 'the match');
  return 'value' in found && new Set(texts).size > 1
    ? { ...found, source: ` (the last of ${texts.length} matches)` }
    : found;
}

/** `(\d+)` takes the 1 of 1,234 and the 0 of 0.9. What it cut off is read too. */
function wholeNumeral(text: string, { indices }: RegExpExecArray): string {
  const [start = 0, end = 0] = indices?.[1] ?? indices?.[0] ?? [];
  const rest = /\d/.test(text.charAt(end - 1)) ? /^(?:\.\d+|,\d{3}(?!\d))+/.exec(text.slice(end, end + 40)) : null;
  return text.slice(start, end) + (rest?.[0] ?? '');
}

function onlyNumberIn(text: string, where: string): Found {
  const quoted = `"${clip(text, 100)}"`;
  if (text.length > 10_000)
    return { status: 'error', summary: `${where} is too long to be a number: add a \`pattern\`` };
  const [numeral, ...others] = (text.match(NUMERAL) ?? []).map((found) => found.replace('−', '-'));
  if (!numeral) return { status: 'fails', summary: `${where}, ${quoted}, has no number` };
  if (others.length > 0) {
    const advice = 'print one, or pick it out with a group in `pattern`';
    return { status: 'error', summary: `${where}, ${quoted}, has ${others.length + 1} numbers: ${advice}` };
  }
  const value = Number(numeral.replace(/[,_']/g, ''));
  if (!(PLAIN.test(numeral) || GROUPED.test(numeral)) || !Number.isFinite(value) || /\b0x[\da-f]/i.test(text)) {
    const advice = 'print plain digits, with a point before any decimals';
    return { status: 'error', summary: `${where}, ${quoted}, can be read as more than one number: ${advice}` };
  }
  return { value, source: text === numeral ? '' : ` (from ${quoted})` };
}
