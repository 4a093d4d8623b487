import { formatDuration, plural } from '../../model/format.ts';
import { readProblems } from '../../readers/problems.ts';
import { countFailures, type TestReport } from '../../readers/report.ts';
import { readTests } from '../../readers/tests.ts';
import type { Evaluation, Execution } from './kind.ts';

const LONGEST_COMPLAINT = 2000;
const NOTHING_TO_LAUNCH =
  /Missing script: .*|Could not read package\.json|(Command|Script) "[^"]+" not found|No rule to make target .[\w-]+.\. +Stop|no makefile found|No module named (pytest|mypy|ruff|coverage)$|(?<=^error: )no such command: .*/m;

/** Whether a command passed: it exited 0 and, if it is a test run, the tests really ran. */
export function judgeCommand(
  execution: Execution,
  tests = readTests(execution.output, execution) ?? undefined,
): Evaluation {
  const why = whyNotStarted(execution);
  if (why) return { status: 'error', summary: `could not start: ${why}`, execution };
  const ran = {
    execution,
    tests,
    failures: tests?.failures,
    failing: tests?.failures.length ? countFailures(tests) : undefined,
  };
  if (execution.aborted) return { ...ran, status: 'error', summary: 'was stopped before it finished' };
  if (execution.timedOut)
    return { ...ran, status: 'fails', summary: `timed out after ${formatDuration(execution.ms)}` };

  if (execution.exitCode === 0) {
    const summary = tests ? describeTests(tests) : 'exits 0';
    return withDoubt({ ...ran, status: 'holds', summary }, tests && doubtAbout(tests));
  }

  if (tests && countFailures(tests) > 0) return { ...ran, status: 'fails', summary: describeTests(tests) };
  const found = readProblems(execution.output);
  if (found && found.count > 0) {
    const summary = `${plural(found.count, 'problem')}${found.aborted ? ', and it stopped early' : ''}`;
    const score = found.aborted ? undefined : -found.count;
    return {
      ...ran,
      status: 'fails',
      summary,
      failures: found.problems,
      failing: found.count,
      score,
      tool: found.tool,
    };
  }
  const exit = execution.exitCode === null ? 'was killed' : `exits ${execution.exitCode}`;
  return { ...ran, status: 'fails', summary: tests?.passed ? `${exit} after ${describeTests(tests)}` : exit };
}

/** A pass that is not believed, if there is a doubt. */
export function withDoubt<T extends Evaluation>(passing: T, doubt: string | undefined): T {
  return doubt ? { ...passing, status: 'fails', summary: `exits 0, but ${doubt}`, doubt } : passing;
}

/** Launchers that are there, and find nothing to launch, exit as a failing check would. */
export function whyNotStarted(execution: Execution): string | undefined {
  const { notStarted, exitCode, output } = execution;
  if (exitCode === 0 || output.length > LONGEST_COMPLAINT) return notStarted;
  // A failing test may quote any of these words.
  const complaint = NOTHING_TO_LAUNCH.exec(output)?.[0];
  return notStarted ?? (complaint && !readTests(output, execution)?.failed ? complaint : undefined);
}

function doubtAbout(tests: TestReport): string | undefined {
  if (countFailures(tests) > 0) return `its output reports ${plural(countFailures(tests), 'failure')}`;
  if (tests.unfinished) return `the test run did not finish: ${tests.unfinished}`;
  if (tests.passed > 0 || tests.counted === false || tests.guessed) return undefined;
  return tests.skipped > 0 ? `every test was skipped (${tests.skipped})` : 'no test ran';
}

function describeTests({ passed, failed, skipped, failures, counted }: TestReport): string {
  const unloaded = failures.length - failed;
  const parts = [
    failed > 0 && `${failed} failed`,
    failed === 0 && unloaded > 0 && `${plural(unloaded, 'file')} did not load`,
    counted !== false && `${passed} passed`,
    skipped > 0 && `${skipped} skipped`,
  ];
  return parts.filter(Boolean).join(', ') || 'exits 0';
}
