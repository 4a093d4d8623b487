import { toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { newRun, type TestRun, type TestStatus } from '../report.ts';

const RESULT = /^ {2}(Passed|Failed|Skipped) (\S.*?)(?: \[[^[\]]*\bm?s\])?$/;
const SUMMARY = /^(?:(?:Passed|Failed|Skipped)! +- Failed:|Test summary: total:|Total tests: \d+$|Test run summary: )/;

/** `dotnet test`: one run for each test project. */
export function readDotnet(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let run: TestRun | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('Test run for ')) run ??= newRun('dotnet', index);
    const [, verdict, name] = (run && RESULT.exec(line)) ?? [];
    if (name && verdict) run?.cases.push({ name, status: verdict.toLowerCase() as TestStatus });
    if (name && verdict === 'Failed') run?.failures.push({ name, ...errorAfter(lines, index) });
    const isAborted = /^(?:Test Run Aborted|The active test run was aborted)/.test(line);
    if (isAborted) runs.push({ ...newRun('dotnet', index), unfinished: 'the dotnet test run was aborted' });
    if (!SUMMARY.test(line) && !line.startsWith('No test is available in ')) continue;
    const below = blockAfter(lines, index, (next) => !/^ +\w+: \d+$/.test(next), 5);
    const count = (word: string) =>
      Number(new RegExp(`\\b(?:${word}): +(\\d+)`, 'i').exec([line, ...below].join())?.[1] ?? 0);
    const counts = { passed: count('passed|succeeded'), failed: count('failed'), skipped: count('skipped') };
    // Any script might print "Total tests: 5".
    if (run || !line.startsWith('Total')) runs.push({ ...(run ?? newRun('dotnet', index)), ...counts, end: index });
    run = undefined;
  }
  return runs;
}

function errorAfter(lines: string[], index: number) {
  const block = blockAfter(lines, index, (line) => RESULT.test(line) || SUMMARY.test(line), 60);
  const [, file, line] = block.map((frame) => /\) in (.+):line (\d+)$/.exec(frame)).findLast(Boolean) ?? [];
  const told = blockAfter(block, 0, (next) => next.trim() === 'Stack Trace:');
  return { message: toMessage(told), ...(file && { file, line: Number(line) }) };
}
