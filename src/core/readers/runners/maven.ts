import { toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { countsOf, newRun, numberAfter, sumRuns, type TestReport, type TestRun } from '../report.ts';

const LEVEL = /^\[(?:INFO|WARNING|ERROR)\] ?/;
const FAILURE = /^(?!Tests run)(\S.*?) (?:-- | )Time elapsed.* <<< (?:FAILURE|ERROR)!$/;
const TOTALS = /^Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/;

/** Maven's Surefire and Failsafe: one run for each module. Each class has totals too, with a time after them. */
export function readMaven(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let run: TestRun | undefined;
  for (const [index, labelled] of lines.entries()) {
    const line = labelled.replace(LEVEL, '');
    // With --quiet there is no banner, and a class's own totals come first.
    if (line === ' T E S T S' || (line.startsWith('Tests run: ') && line.includes(' <<< ')))
      run ??= newRun('maven', index);
    if (line === 'Tests are skipped.' && line !== labelled) runs.push(newRun('maven', index));
    const name = line.includes(' <<< ') && FAILURE.exec(line)?.[1];
    if (run && name) {
      const block = blockAfter(lines, index, (next) => LEVEL.test(next), 60);
      run.cases.push({ name, status: 'failed' });
      run.failures.push({ name, ...javaError(name, block) });
    }
    if (!TOTALS.test(line)) continue;
    const failed = numberAfter(line, 'Failures', 'Errors');
    const counts = countsOf(numberAfter(line, 'Tests run'), failed, numberAfter(line, 'Skipped'));
    runs.push({ ...(run ?? newRun('maven', index)), ...counts, end: index, partial: failed > 0 });
    run = undefined;
  }
  return run ? [...runs, { ...run, unfinished: 'Maven began its tests, and printed no totals' }] : runs;
}

/** With --quiet, Maven prints its totals only when a test fails. */
export function silentPassOf(command: string): TestReport | undefined {
  const isQuiet = /(?:^|[\s/])mvnw? (?=(?:[^;&|]* )?(?:-q|--quiet)\b)(?:[^;&|]* )?(?:test|verify)\b/.test(command);
  return isQuiet ? sumRuns([{ ...newRun('maven', 0), counted: false }]) : undefined;
}

function javaError(name: string, block: string[]) {
  const frames = block.filter((line) => /^\s+at /.test(line));
  const own = frames.find((frame) => frame.includes(name.replace(/[([].*/, '')));
  const [, file, line] = /\((\w+\.\w+):(\d+)\)$/.exec(own ?? '') ?? [];
  const told = blockAfter(block, -1, (next) => next === frames[0]);
  return { message: toMessage(told), ...(file && { file, line: Number(line) }) };
}
