import { failureFromStack } from '../failure.ts';
import { blockAfter, indentOf, outline } from '../lines.ts';
import { newRun, numberBefore, type TestRun } from '../report.ts';

const SUMMARY = /^ {2}\d+ passing \(\d+(?:\.\d+)?(?:ms|s|m|h)\)$/;
const TICK = /^ {2,}(?:([✔✓√])|(-)|\d+\)) (.*?)(?: \(\d+ms\))?$/;
const NOT_A_TEST = /"(?:before|after) (?:all|each)" hook|Uncaught error outside test suite/;

export function readMocha(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let floor = 0;
  for (const [index, line] of lines.entries()) {
    const from = Math.max(floor, (runs.at(-1)?.end ?? -1) + 1);
    if (index < from || !SUMMARY.test(line)) continue;
    const rest = blockAfter(lines, index, (next) => !/^ {2}\d+ (?:pending|failing)$/.test(next), 2);
    const passed = numberBefore(line, 'passing');
    const run = { ...newRun('mocha', findStart(lines, from, index, passed)), passed, end: index + rest.length };
    run.skipped = numberBefore(rest.join(), 'pending');
    readTicks(lines.slice(run.start, index), run);
    readFailures(lines, run, numberBefore(rest.join(), 'failing'));
    // Mocha explains each failure that it counts, so this summary was printed by a test.
    if (run.failed === 0 || run.failures.length > 0) runs.push(run);
    else floor = index + 1;
  }
  return runs.length > 0 ? runs : cutShort(lines);
}

/** Mocha's two blank lines, then nothing but suites and ticks to the very end, where a script would say how it went. */
function cutShort(lines: string[]): TestRun[] {
  const last = lines.findLastIndex(Boolean);
  const start = lines.findLastIndex((line, index) => index < last && line === '' && lines[index - 1] === '');
  const body = start < 0 ? [] : lines.slice(start, last + 1).filter(Boolean);
  const ending = body.at(-1) ?? '';
  if (!body.every((line) => line.startsWith('  ')) || !body.some((line) => /^ +✔ /.test(line))) return [];
  if (!TICK.test(ending) && /\b(?:pass|fail|done|ok\b)/i.test(ending)) return [];
  const run = { ...newRun('mocha', start), end: last, unfinished: 'mocha began, and printed no summary' };
  readTicks(lines.slice(start), run);
  return [{ ...run, passed: run.cases.length }];
}

/** Mocha opens with two blank lines. Tests may print those too, so look on until every tick is accounted for. */
function findStart(lines: string[], from: number, summary: number, passed: number): number {
  let ticks = 0;
  let nearest: number | undefined;
  for (let index = summary - 3; index >= from; index--) {
    if (TICK.exec(lines[index] as string)?.[1]) ticks++;
    if (index > from && (lines[index] || lines[index - 1])) continue;
    if (ticks >= passed) return index;
    if (index > from || !lines[index]) nearest ??= index;
  }
  return nearest ?? summary;
}

function readTicks(lines: string[], run: TestRun): void {
  const place = outline();
  for (const line of lines) {
    const indent = indentOf(line);
    if (indent === 0 || indent % 2 === 1) continue;
    const [, passed, pending, title] = TICK.exec(line) ?? [];
    const name = place(indent, title ?? line.trim()).join(' > ');
    if (passed || (pending && run.skipped > 0)) run.cases.push({ name, status: passed ? 'passed' : 'skipped' });
  }
}

function readFailures(lines: string[], run: TestRun, count: number): void {
  let number = 1;
  run.failed = count;
  for (let index = run.end + 1; index < lines.length && number <= count; index++) {
    const line = lines[index] as string;
    if (SUMMARY.test(line)) break;
    if (!line.startsWith(`  ${number}) `)) continue;
    const next = `  ${++number}) `;
    const block = [
      line.replace(/^ +\d+\)/, ''),
      ...blockAfter(lines, index, (other) => other.startsWith(next) || SUMMARY.test(other)),
    ];
    const depth = titleLines(block);
    const name = block
      .slice(0, depth)
      .map((part) => part.trim())
      .join(' > ')
      .replace(/:$/, '');
    run.failures.push(failureFromStack(name, block.slice(depth)));
    run.end = index;
    if (!NOT_A_TEST.test(name)) run.cases.push({ name, status: 'failed' });
    else {
      run.failed--;
      run.partial = true;
    }
  }
}

/** The suites and the test stand one a line, each two columns further in. */
function titleLines(block: string[]): number {
  let depth = 1;
  while (block[depth] && indentOf(block[depth] as string) === 5 + 2 * depth) depth++;
  return depth;
}
