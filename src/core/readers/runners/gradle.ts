import { placeIn, toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { countsOf, newRun, numberBefore, type TestRun, type TestStatus } from '../report.ts';

const TASK = /^> Task ((?::[\w.-]+)*:(?:test|test\w+UnitTest|(?:integration|functional|unit|jvm)Test))(?: ([A-Z-]+))?$/;

/**
 * One run for each test task. Gradle counts its tests only when some fail, and names those that pass only when told
 * to. A task that is `UP-TO-DATE` or `FROM-CACHE` has passed before, on inputs with the same content.
 */
export function readGradle(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  const ofThisBuild = new Map<string, TestRun>();
  let run: TestRun | undefined;
  for (const [index, line] of lines.entries()) {
    const [, task, outcome] = TASK.exec(line) ?? [];
    if (task) {
      // A task's heading comes again after another's output, and when it fails.
      const hasNoTests = outcome === 'NO-SOURCE' || outcome === 'SKIPPED';
      run = ofThisBuild.get(task) ?? { ...newRun('gradle', index), ...(!hasNoTests && { counted: false }) };
      if (!ofThisBuild.has(task)) runs.push(run);
      ofThisBuild.set(task, run);
    }
    if (line.startsWith('BUILD ')) ofThisBuild.clear();
    if (run) readLine(lines, index, run);
  }
  return runs;
}

function readLine(lines: string[], index: number, run: TestRun): void {
  const line = lines[index] as string;
  if (/^\d+ tests? completed, /.test(line)) {
    const count = (word: string) => numberBefore(line, word);
    Object.assign(run, countsOf(count('tests?'), count('failed'), count('skipped')), { counted: undefined });
  }
  const [, name, verdict] = line.includes(' > ') ? (/^(\w.*) (PASSED|FAILED|SKIPPED)$/.exec(line) ?? []) : [];
  if (!name || !verdict) return;
  const status = verdict.toLowerCase() as TestStatus;
  run.cases.push({ name, status });
  run[status]++;
  if (status === 'passed') run.counted = undefined;
  if (status !== 'failed') return;
  const told = blockAfter(lines, index, (next) => !next.startsWith(' '), 20);
  run.failures.push({ name, message: toMessage(told), ...placeIn(/ at (\S+:\d+)$/.exec(told[0] ?? '')?.[1] ?? '') });
}
