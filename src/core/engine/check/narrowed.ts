import { isAbsolute, posix, resolve } from 'node:path';
import type { Condition, ConditionOf } from '../../config/schema.ts';
import { pathInRoot } from '../../process/paths.ts';
import { narrow, withoutLabel } from '../../project/narrowing/narrow.ts';
import { findRunner } from '../../project/narrowing/runner-line.ts';
import type { ChosenTest } from '../../project/narrowing/runners.ts';
import { projectAt } from '../../proof/base.ts';
import { scopeFor } from '../../proof/comparison.ts';
import { asksOfBody } from '../../proof/conditions/body.ts';
import { judgeCommand } from '../../proof/conditions/command.ts';
import { type Evaluated, type Execution, folderOf } from '../../proof/conditions/kind.ts';
import { holdsTests } from '../../proof/narrowing.ts';
import { SLOW_MS } from '../../proof/observations.ts';
import { sumRuns, type TestReport } from '../../readers/report.ts';
import { type Attempt, baseOf } from '../run.ts';

/** Some tests of a condition, on one tree. */
export interface Selection {
  condition: Condition;
  tree: string;
  tests: readonly ChosenTest[];
  /** No step of the command that might run these tests too may be left out. */
  isExact?: boolean;
}

/** A partial run that passes is wasted, so one that takes more of the whole time than this saves too little. */
const MOST_SHARE = 0.75;

/** A quick command runs whole, and so does one whose partial runs have all saved little. */
export function isWorthNarrowing(
  { run }: Attempt,
  condition: Condition,
  history = run.observations.history(condition),
): boolean {
  const forced = process.env.DONEWHEN_NARROW;
  if (forced === 'always' || forced === 'never') return forced === 'always';
  const wholeMs = Math.max(0, ...history.map(({ ms = 0 }) => ms));
  const partial = run.observations.partialRuns(condition);
  return wholeMs >= SLOW_MS && (partial.length === 0 || partial.some(({ ms = 0 }) => ms < wholeMs * MOST_SHARE));
}

/**
 * Runs only the chosen tests, through `evaluate`, which knows where. Nothing if the command cannot be narrowed, or if no
 * test is seen to have run.
 */
export async function evaluateNarrowed(
  attempt: Attempt,
  selection: Selection,
  evaluate: (step: Condition) => Promise<Evaluated[]>,
): Promise<Evaluated | undefined> {
  const { condition } = selection;
  const results: Evaluated[] = [];
  for (const step of await stepsFor(attempt, selection)) {
    results.push(...(await evaluate(step)));
    // One package's failure hides nothing of the next one's. A build that fails does.
    if (results.some(({ status, tests }) => status !== 'holds' && !tests)) return undefined;
  }
  const reports = results.flatMap((result) => (result.tests ? asWhole(attempt, selection, result, result.tests) : []));
  const { execution } = results.find(({ status }) => status !== 'holds') ?? results.at(-1) ?? {};
  const tests = sumRuns(reports.map((report) => ({ ...report, start: 0, end: 0 })));
  const hasRun = tests.passed + tests.failures.length > 0 || tests.counted === false;
  if (!execution || execution.timedOut || execution.aborted || !hasRun || tests.guessed) return undefined;

  const judged = judgeCommand(withoutCoverageLimit(execution, tests), tests);
  const ms = results.reduce((sum, result) => sum + result.ms, 0);
  return { ...judged, summary: `partial run: ${judged.summary}`, narrowed: true, condition, ms };
}

/** Results in a file, a figure and demands on the output are those of the whole command. */
export function isPlainCommand(condition: Condition): condition is ConditionOf<'run' | 'unbroken' | 'regression'> {
  if (condition.kind === 'run') return !condition.results && !asksOfBody(condition.body);
  return condition.kind === 'regression' || (condition.kind === 'unbroken' && !condition.results);
}

/** Whether the checks between a run's first and last are likely to be partial ones. */
export async function isLikelyNarrowed(attempt: Attempt, condition: Condition): Promise<boolean> {
  if (!isPlainCommand(condition) || !isWorthNarrowing(attempt, condition)) return false;
  const { reach } = await scopeFor({ base: baseOf(attempt), observer: attempt.run.observations }, condition);
  return reach.programs.some(findRunner);
}

/** Each step is a condition of its own. */
async function stepsFor(attempt: Attempt, { condition, tree, tests, isExact }: Selection): Promise<Condition[]> {
  if (!isPlainCommand(condition) || tests.length === 0) return [];
  const base = baseOf(attempt);
  const scope = await scopeFor({ base, observer: attempt.run.observations }, condition);
  if (scope.kind !== 'tests') return [];

  const { root } = attempt.site;
  const cwd = pathInRoot(root, folderOf(condition, attempt.site)) || '.';
  const fromFolder = (file?: string) =>
    file && isAbsolute(file) ? posix.relative(cwd, pathInRoot(root, file) ?? file) : file;
  const chosen = tests.map(({ name, file }) => ({ name, file: fromFolder(file) }));
  const whole = { command: condition.command, cwd };
  const steps = await narrow(whole, chosen, projectAt(base, tree), {
    isTestFile: (path) => holdsTests(scope, path),
    isExact,
  });
  const { name, timeoutMs } = condition;
  const folderFor = (step: string) => posix.join(condition.cwd ?? '.', posix.relative(cwd, step));
  return (steps ?? []).map((step) => ({ kind: 'regression', name, timeoutMs, ...step, cwd: folderFor(step.cwd) }));
}

/** A step in a package prints its names and paths from there. This gives them as the whole command does. */
function asWhole({ site }: Attempt, { condition, tests }: Selection, step: Evaluated, report: TestReport): TestReport {
  const names = new Map(tests.map(({ name = '' }) => [withoutLabel(name), name]));
  const folder = folderOf(step.condition, site);
  const locate = (file?: string) => (file && folder !== folderOf(condition, site) ? resolve(folder, file) : file);
  return {
    ...report,
    cases: report.cases.map((test) => ({ ...test, name: names.get(test.name) ?? test.name })),
    failures: report.failures.map((each) => ({
      ...each,
      name: names.get(each.name) ?? each.name,
      file: locate(each.file),
    })),
  };
}

/** A few tests never reach the coverage that is asked of them all. */
function withoutCoverageLimit(execution: Execution, { failures, failed }: TestReport): Execution {
  const isShort = /coverage.*(threshold|not reached|fail.under)|threshold.*not met/i.test(execution.output);
  return isShort && failed + failures.length === 0 ? { ...execution, exitCode: 0 } : execution;
}
