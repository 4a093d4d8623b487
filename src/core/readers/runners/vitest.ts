import { failureFromStack } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { countCases, newRun, numberBefore, type TestRun } from '../report.ts';

const BANNER = /^ (?:RUN|DEV) {2}v\d+\.\d+/;
const TICK = /^ ([✓×↓□]) ((?:\|[^|]+\| | ?\S+ {2})?\S+ > .*)$/;
const AFTER_NAME = / (?:\d+ms|\((?:retry|repeat) x\d+\)|\d+ MB heap used)$/;
const STATUS = { '✓': 'passed', '×': 'failed', '↓': 'skipped', '□': 'skipped' } as const;

export function readVitest(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  const open: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (BANNER.test(line)) open.push(index);
    const isSummary = /^ {6}Tests {2}/.test(line) && lines[index - 1]?.startsWith(' Test Files  ');
    if (!isSummary && !(open.length > 0 && line.startsWith('No test files found'))) continue;
    // Of a run inside a run, only the outer one is read. Of two summaries under one banner, one is a test's:
    // the real one has its failures listed above it, or else comes last.
    const start = open.pop();
    if (open.length > 0) continue;
    if (start === undefined && runs.at(-1)?.failures.length) continue;
    const previous = start === undefined ? runs.pop() : undefined;
    const run = previous ?? newRun('vitest', start ?? index - 1);
    readBody(lines, run, index);
    runs.push(withSummary(run, lines[index - 1] ?? '', line));
  }
  if (open[0] === undefined) return runs;
  const run = newRun('vitest', open[0]);
  readBody(lines, run, lines.length - 1);
  return [...runs, { ...run, ...countCases(run.cases), unfinished: 'vitest began, and printed no summary' }];
}

function withSummary(run: TestRun, files: string, tests: string): TestRun {
  const passed = numberBefore(tests, 'passed');
  const failed = numberBefore(tests, 'failed');
  const skipped = numberBefore(tests, 'skipped', 'todo', 'expected fail');
  const planned = Number(/\((\d+)\)$/.exec(tests)?.[1] ?? 0);
  const isShort = passed + failed + skipped < planned;
  const unfinished =
    isShort && failed === 0 ? `vitest found ${planned} tests, and reported ${passed + skipped}` : undefined;
  const partial = isShort || (run.partial && (numberBefore(files, 'failed') > 0 || run.failures.some(isUnhandled)));
  return { ...run, passed, failed, skipped, partial, unfinished };
}

function isUnhandled({ name }: { name: string }): boolean {
  return /^(?:Unhandled|Uncaught)/.test(name);
}

function readBody(lines: string[], run: TestRun, to: number): void {
  const listed = new Set<string>();
  let section = '';
  for (let index = run.end; index < to; index++) {
    const line = lines[index] as string;
    const [, mark, ticked] = TICK.exec(line) ?? [];
    if (ticked) {
      const bare = ticked.replace(AFTER_NAME, '').replace(AFTER_NAME, '').replace(AFTER_NAME, '');
      const name = tidy(mark === '↓' ? bare.replace(/ \[[^[\]]*\]$/, '') : bare);
      run.cases.push({ name, status: STATUS[mark as keyof typeof STATUS] });
      listed.add(name);
    }
    section = /^⎯+ (Failed \w+|Unhandled \w+|Uncaught Exception)/.exec(line)?.[1] ?? section;
    if (/^⎯+ (?:Unhandled (?:Rejection|Error)|Uncaught Exception) ⎯/.test(line)) {
      run.failures.push(failureFromStack(section, errorAfter(lines, index)));
      run.partial = true;
    }
    if (!section || !line.startsWith(' FAIL  ')) continue;
    const name = tidy(line.slice(7).replace(/ \[ \S+ \]$/, ''));
    run.failures.push(failureFromStack(name, errorAfter(lines, index), name.split(' > ')[0]?.split(' ').at(-1)));
    if (section === 'Failed Suites') run.partial = true;
    else if (!listed.has(name)) run.cases.push({ name, status: 'failed' });
    listed.add(name);
  }
  run.end = to;
}

/** Tests that failed alike share one error, printed under the last of them. */
function errorAfter(lines: string[], index: number): string[] {
  return blockAfter(lines, index, (line) => line.startsWith('⎯'), 80).filter((line) => !line.startsWith(' FAIL  '));
}

/** A project's name is between bars, or in colour between spaces. */
function tidy(name: string): string {
  return name.replace(/^ ?([^\s|]+) {2}/, '|$1| ');
}
