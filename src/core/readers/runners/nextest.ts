import { blockAfter } from '../lines.ts';
import { countCases, newRun, numberBefore, type TestRun, type TestStatus } from '../report.ts';
import { rustFailure } from './cargo.ts';

const RESULT = /^ +(?:TRY \d+ )?(PASS|LEAK|FAIL|SKIP|TIMEOUT|ABORT|SIG[A-Z]+) \[[ \d.s]+\] (?:\([ \d/─]+\) )?(\S.*)$/;

export function readNextest(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let run: TestRun | undefined;
  // By name, so that a retry replaces the try before it.
  let results = new Map<string, { status: TestStatus; index: number }>();
  for (const [index, line] of lines.entries()) {
    if (/^ +Starting \d+ tests? across \d+ binar/.test(line)) [run, results] = [newRun('nextest', index), new Map()];
    if (!run) continue;
    const [, verdict, name] = RESULT.exec(line) ?? [];
    const status = verdict === 'PASS' || verdict === 'LEAK' ? 'passed' : verdict === 'SKIP' ? 'skipped' : 'failed';
    if (name) results.set(name, { status, index });
    const [, short, totals] = /^ +Summary \[[ \d.s]+\] \d+(\/\d+)? tests? run: (.*)$/.exec(line) ?? [];
    if (!totals) continue;
    const count = (...words: string[]) => numberBefore(totals, ...words);
    const counts = {
      passed: count('passed'),
      failed: count('failed', 'timed out', 'exec failed'),
      skipped: count('skipped'),
    };
    runs.push({ ...withResults(lines, run, results), ...counts, partial: Boolean(short), end: index });
    run = undefined;
  }
  if (!run) return runs;
  const broken = withResults(lines, run, results);
  return [
    ...runs,
    { ...broken, ...countCases(broken.cases), end: lines.length, unfinished: 'nextest began, and printed no summary' },
  ];
}

function withResults(
  lines: string[],
  run: TestRun,
  results: Map<string, { status: TestStatus; index: number }>,
): TestRun {
  const ends = (line: string) => RESULT.test(line) || /^─+$|^ +Cancell?ing /.test(line);
  const failed = [...results].filter(([, { status }]) => status === 'failed');
  return {
    ...run,
    cases: [...results].map(([name, { status }]) => ({ name, status })),
    failures: failed.map(([name, { index }]) => rustFailure(name, blockAfter(lines, index, ends))),
  };
}
