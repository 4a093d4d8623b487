import { placeIn, toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import { newRun, numberBefore, type TestRun, type TestStatus } from '../report.ts';

const TASK = /^> Task (?::[\w.-]+)*:(?:test|test\w+UnitTest|(?:integration|functional|unit|jvm)Test)(?: ([A-Z-]+))?$/;

/** Gradle counts its tests only when some fail, and names those that pass only when told to. */
export function readGradle(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let run: TestRun | undefined;
  for (const [index, line] of lines.entries()) {
    const [task, outcome] = TASK.exec(line) ?? [];
    if (task && outcome === 'FAILED' && run?.failed) continue;
    if (task) {
      run = { ...newRun('gradle', index), ...(outcome !== 'NO-SOURCE' && outcome !== 'SKIPPED' && { counted: false }) };
      runs.push(run);
    }
    if (!run) continue;
    const [, name, verdict] = line.includes(' > ') ? (/^(\w.*) (PASSED|FAILED|SKIPPED)$/.exec(line) ?? []) : [];
    if (name && verdict) {
      const status = verdict.toLowerCase() as TestStatus;
      run.cases.push({ name, status });
      run[status]++;
      run.end = index;
    }
    if (name && verdict === 'FAILED') {
      const told = blockAfter(lines, index, (next) => !next.startsWith(' '), 20);
      run.failures.push({
        name,
        message: toMessage(told),
        ...placeIn(/ at (\S+:\d+)$/.exec(told[0] ?? '')?.[1] ?? ''),
      });
    }
    const completed = /^(\d+) tests? completed, /.exec(line)?.[1];
    if (!completed) continue;
    const [failed, skipped] = [numberBefore(line, 'failed'), numberBefore(line, 'skipped')];
    Object.assign(run, {
      failed,
      skipped,
      passed: Math.max(0, Number(completed) - failed - skipped),
      end: index,
      counted: undefined,
    });
  }
  return runs;
}
