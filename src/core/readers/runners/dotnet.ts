import { toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { newRun, numberAfter, type TestRun, type TestStatus } from '../report.ts';

const VSTEST_RESULT = /^ {2}(Passed|Failed|Skipped) (\S.*?)(?: \[[^[\]]*\b(?:m?s|m|h)\])?$/;
/** Microsoft.Testing.Platform. */
const PLATFORM_RESULT = /^(passed|failed|skipped) (\S.*) \([\dmhs ]+\)$/;
const SUMMARY = /^(?:(?:Passed|Failed|Skipped)! +- Failed:|Test summary: total:|Total tests: \d+$|Test run summary: )/;
const COUNT = /^ +\w+: \d+$/;
const MOST_ASSEMBLIES = 2000;

/** `dotnet test`: one run for each test project. Projects run side by side, so results may follow another's summary. */
export function readDotnet(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let run: TestRun | undefined;
  let isDotnet = false;
  for (const [index, line] of lines.entries()) {
    const begins = line.startsWith('Test run for ');
    isDotnet ||= begins;
    const [, verdict, name] = (isDotnet && VSTEST_RESULT.exec(line)) || PLATFORM_RESULT.exec(line) || [];
    if (begins || name) run ??= newRun('dotnet', index);
    const status = verdict?.toLowerCase() as TestStatus;
    if (name) run?.cases.push({ name, status });
    if (name && status === 'failed') run?.failures.push({ name, ...errorAfter(lines, index) });
    const isAborted = /^(?:Test Run Aborted|The active test run was aborted)/.test(line);
    if (isAborted) runs.push({ ...newRun('dotnet', index), unfinished: 'the dotnet test run was aborted' });
    if (!SUMMARY.test(line) && !/^No test (?:is available in|matches the given) /.test(line)) continue;
    // Any script might print "Total tests: 5".
    if (isDotnet || !line.startsWith('Total'))
      runs.push({ ...(run ?? newRun('dotnet', index)), ...countsAt(lines, index), end: index });
    run = undefined;
  }
  return runs;
}

function countsAt(lines: string[], index: number) {
  // Microsoft.Testing.Platform lists each of several assemblies first, and sets the counts off with blank lines.
  const isPlatform = lines[index]?.startsWith('Test run summary: ');
  const block = isPlatform
    ? blockAfter(lines, index, (next) => /^\S|^ +duration: /.test(next), MOST_ASSEMBLIES)
    : blockAfter(lines, index, (next) => !COUNT.test(next), 6);
  const text = [lines[index], ...block.filter((line) => COUNT.test(line))].join();
  const count = (...words: string[]) => numberAfter(text, ...words);
  return { passed: count('passed', 'succeeded'), failed: count('failed'), skipped: count('skipped') };
}

function errorAfter(lines: string[], index: number) {
  const block = blockAfter(
    lines,
    index,
    (line) => [VSTEST_RESULT, PLATFORM_RESULT, SUMMARY].some((end) => end.test(line)),
    60,
  );
  const [, file, line] = block.map((frame) => /\) in (.+):(?:line )?(\d+)$/.exec(frame)).findLast(Boolean) ?? [];
  const told = blockAfter(block, -1, (next) => /^ +(?:Stack Trace:$|at |from .*\.dll )/.test(next));
  const message = toMessage(told.filter((each) => each.trim() !== 'Error Message:'));
  return { message, ...(file && { file, line: Number(line) }) };
}
