import { newRun, type TestRun } from '../report.ts';

const TEST_TASK = /(?:^|[\s:_-])(?:tests?|specs?|e2e|jest|vitest)(?:$|[,:_-])/;

/** Task runners that keep a passing task's output to themselves. Its tests ran, and nobody can say how many. */
export function hiddenRuns(lines: string[]): TestRun[] {
  const runner = isHiddenByNx(lines) ? 'nx' : isHiddenByTurbo(lines) ? 'turbo' : undefined;
  return runner ? [{ ...newRun(runner, 0), counted: false }] : [];
}

function isHiddenByNx(lines: string[]): boolean {
  return testTasks(lines, /^✔ {2}nx run [^\s:]+:(\S+)/).length > 0;
}

/** `outputLogs: new-only` hides what it replays from the cache, and `errors-only` all that passes. */
function isHiddenByTurbo(lines: string[]): boolean {
  if (testTasks(lines, /^ *• Running (.+?)(?: in \d+ packages?)?$/).length === 0) return false;
  if (testTasks(lines, /^(\S+): cache hit\b.*, suppressing logs /).length > 0) return true;
  const allPassed = lines.some((line) => /^ +Tasks: +([1-9]\d*) successful, \1 total$/.test(line));
  // On GitHub Actions a task's lines have no label, and stand in a group.
  return allPassed && testTasks(lines, /^(?:::group::(?=\S+$)|(?=\S+: cache ))(\S+)/).length === 0;
}

function testTasks(lines: string[], pattern: RegExp): string[] {
  return lines.filter((line) => TEST_TASK.test(pattern.exec(line)?.[1] ?? ''));
}
