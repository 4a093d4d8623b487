import type { Failure, TestCounts } from '../model/check.ts';

export type TestStatus = keyof TestCounts;

export interface TestCase {
  /** Stable from run to run, and the same whether the test passes, fails or is skipped. */
  name: string;
  status: TestStatus;
  /** node:test reports a file that registered no test, or exited before any result, as one test. */
  wholeFile?: true;
}

/** Todo, expected-to-fail, pending, ignored, deselected and filtered-out tests all count as skipped. */
export interface TestReport extends TestCounts {
  runner: string;
  /** The tests that were printed by name. */
  cases: TestCase[];
  /** Every passing test is in `cases`. */
  namesPasses: boolean;
  failures: Failure[];
  /** Set, to the reason, if a run began and its summary is missing or short of its plan. */
  unfinished?: string;
  /** An import or compile error, or fail-fast, may have hidden tests. A file that did not load is in `failures` alone. */
  partial: boolean;
  /** Tests ran that the counts leave out: the runner did not print how many (plain `go test`, Gradle, Nx). */
  counted?: false;
  /** No known runner printed this: the counts come from lines that look like results. */
  guessed?: true;
}

/** One invocation of a runner, and the lines of the output that it spans. */
export interface TestRun extends Omit<TestReport, 'namesPasses'> {
  start: number;
  end: number;
}

export type RunReader = (lines: string[]) => TestRun[];

export function newRun(runner: string, start: number): TestRun {
  return { runner, start, end: start, passed: 0, failed: 0, skipped: 0, cases: [], failures: [], partial: false };
}

export function countCases(cases: TestCase[]): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of cases) counts[status]++;
  return counts;
}

export function namesWith(report: TestReport | undefined, ...statuses: TestStatus[]): string[] {
  return report?.cases.filter(({ status }) => statuses.includes(status)).map(({ name }) => name) ?? [];
}

export function total({ passed, failed, skipped }: TestCounts): number {
  return passed + failed + skipped;
}

/** How many things went wrong. A runner also counts a test that failed only because one of its subtests did. */
export function countFailures(report: TestReport): number {
  const { failed, failures } = report;
  const names = failures.map(({ name }) => name);
  const parents = names.flatMap((name) => [...name.matchAll(/ > |\//g)].map(({ index }) => name.slice(0, index)));
  const explained = new Set([...names, ...parents]);
  const cases = namesWith(report, 'failed');
  const isAllListed = cases.length >= failed && cases.every((name) => explained.has(name));
  return isAllListed ? failures.length : Math.max(failed, failures.length);
}

/** The sum of the numbers before the given words, as in `2 failed, 3 passed`. */
export function numberBefore(text: string, ...words: string[]): number {
  return sumOf(text, new RegExp(`\\b(\\d{1,9}) (?:${words.join('|')})\\b`, 'g'));
}

/** The sum of the numbers after the given words and a colon, as in `Failed: 2, Passed: 3`. */
export function numberAfter(text: string, ...words: string[]): number {
  return sumOf(text, new RegExp(`\\b(?:${words.join('|')}): +(\\d{1,9})`, 'gi'));
}

/** For a runner that says how many tests there were, and not how many passed. */
export function countsOf(ran: number, failed: number, skipped: number): TestCounts {
  return { passed: Math.max(0, ran - failed - skipped), failed, skipped };
}

export function failedCases(failures: Failure[]): TestCase[] {
  return failures.map(({ name }) => ({ name, status: 'failed' }));
}

/** A runner's own summary outranks a line that only looks like one of its failures, such as a first try's. */
export function withoutLoggedFailures(run: TestRun): TestRun {
  if (run.failed > 0 || run.partial || run.unfinished) return run;
  return { ...run, failures: [], cases: run.cases.filter(({ status }) => status !== 'failed') };
}

export function sumRuns(runs: TestRun[]): TestReport {
  const sum = (status: TestStatus) => runs.reduce((count, run) => count + run[status], 0);
  const unfinished = runs.find((run) => run.unfinished)?.unfinished;
  return {
    runner: [...new Set(runs.map(({ runner }) => runner))].join(', '),
    passed: sum('passed'),
    failed: sum('failed'),
    skipped: sum('skipped'),
    cases: runs.flatMap(({ cases }) => cases),
    namesPasses: runs.every((run) => run.counted !== false && countCases(run.cases).passed >= run.passed),
    failures: runs.flatMap(({ failures }) => failures),
    partial: runs.some((run) => run.partial || run.unfinished),
    ...(unfinished && { unfinished }),
    ...(runs.some((run) => run.counted === false) && { counted: false }),
    ...(runs.some((run) => run.guessed) && { guessed: true }),
  };
}

function sumOf(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].reduce((sum, [, count]) => sum + Number(count), 0);
}
