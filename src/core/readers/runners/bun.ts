import { failureFromStack } from '../failure.ts';
import { countCases, newRun, numberBefore, type TestRun } from '../report.ts';

const TICK = /^\((pass|fail|skip|todo)\) (.*?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$/;
const STATUS = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped' } as const;

export function readBun(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let run: TestRun | undefined;
  let file = '';
  let inRecap = false;
  for (const [index, line] of lines.entries()) {
    if (!run && /^bun test v\d/.test(line)) [run, inRecap] = [newRun('bun', index), false];
    if (!run) continue;
    file = /^(?:::group::)?(\S+\.[cm]?[jt]sx?):$/.exec(line)?.[1] ?? file;
    inRecap ||= /^\d+ tests? (?:failed|skipped|todo):$/.test(line);
    const [, mark, title] = TICK.exec(line) ?? [];
    if (title && !inRecap) {
      const name = `${file} > ${title}`;
      run.cases.push({ name, status: STATUS[mark as keyof typeof STATUS] });
      if (mark === 'fail') run.failures.push(failureFromStack(name, errorBefore(lines, run.end, index), file));
      run.end = index;
    }
    if (line === '# Unhandled error between tests') {
      run.failures.push(failureFromStack(file, errorBefore(lines, index, index + 20), file));
      run.partial = true;
    }
    if (!/^Ran \d+ tests? across \d+ files?\./.test(line)) continue;
    const totals = lines.slice(Math.max(0, index - 8), index).filter((total) => /^ +\d+ [a-z ]+$/.test(total));
    const count = (...words: string[]) => numberBefore(totals.join(), ...words);
    const failed = Math.max(0, count('fail') - count('errors?'));
    runs.push({ ...run, passed: count('pass'), failed, skipped: count('skip', 'todo', 'filtered out'), end: index });
    run = undefined;
  }
  return run
    ? [...runs, { ...run, ...countCases(run.cases), unfinished: 'bun test began, and printed no summary' }]
    : runs;
}

/** Bun prints the source, then the error, and the test's name last. */
function errorBefore(lines: string[], from: number, to: number): string[] {
  const block = lines.slice(Math.max(from + 1, to - 60), to);
  return block.slice(
    Math.max(
      0,
      block.findIndex((line) => /^\w*error:/i.test(line)),
    ),
  );
}
