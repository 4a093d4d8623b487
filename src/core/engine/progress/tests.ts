import { clip, listSome, plural } from '../../model/format.ts';
import { namesWith, type TestReport, total } from '../../readers/report.ts';

/** The best that one command's tests have done. */
export interface BestTests {
  /** How many tests there were when some first ran. */
  size: number;
  mostPassed: number;
  /** Failed or skipped, in a run of the whole suite. */
  fewestUnmet: number;
  /** Files that did not load or compile. */
  fewestUnloaded: number;
  /** Tests skipped in the latest run. */
  skipped: number;
  everFailed: boolean;
  /** A partial run has got as far as running tests. */
  ranSome?: boolean;
  /** The tests that have failed and never passed, each with the furthest line that it has reached. */
  failing: Map<string, number>;
  passed: Set<string>;
}

/** Whether this turn changed that file; without one, any test file. */
type IsEdited = (file?: string) => boolean;

export function noBestTests(): BestTests {
  return {
    size: 0,
    mostPassed: 0,
    fewestUnmet: Infinity,
    fewestUnloaded: Infinity,
    skipped: 0,
    everFailed: false,
    failing: new Map(),
    passed: new Set(),
  };
}

/** Takes in this report, and says what was better than ever, if anything was. A `narrowed` run's counts say nothing. */
export function updateBestTests(
  best: BestTests,
  report: TestReport,
  isEdited: IsEdited,
  narrowed = false,
): string | undefined {
  const fixed = notePasses(best, report, narrowed);
  const further = noteFailures(best, report, isEdited);
  best.ranSome ||= narrowed && !report.partial;
  const ofCounts = narrowed ? undefined : updateCounts(best, report);
  if (fixed.length > 0) return `${named(fixed)} ${fixed.length === 1 ? 'passes' : 'pass'} for the first time`;
  if (further.length > 0) return `${named(further)} ${further.length === 1 ? 'gets' : 'get'} further`;
  return ofCounts;
}

function notePasses(best: BestTests, report: TestReport, narrowed: boolean): string[] {
  // Several tests may share a name, and the name passes when none of them does otherwise.
  const unmet = new Set(namesWith(report, 'failed', 'skipped'));
  const passed = new Set(namesWith(report, 'passed'));
  const silenceIsAPass = passesUnnamed(best, report, narrowed);
  const fixed = [...best.failing.keys()].filter((name) => !unmet.has(name) && (passed.has(name) || silenceIsAPass));
  for (const name of [...fixed, ...passed].filter((each) => !unmet.has(each))) {
    best.failing.delete(name);
    best.passed.add(name);
  }
  return fixed;
}

/** Where passes are not named, a failure that is gone has passed, unless it may have been skipped or not reached. */
function passesUnnamed(best: BestTests, report: TestReport, narrowed: boolean): boolean {
  if (report.namesPasses || report.unfinished) return false;
  if (narrowed) return unloadedIn(report) === 0 && report.passed > 0;
  if (report.counted === false) return unloadedIn(report) <= best.fewestUnloaded && report.skipped <= best.skipped;
  // A run that stops at its first failure reaches more skipped tests as it gets further.
  return report.passed > best.mostPassed && (report.partial || report.skipped <= best.skipped);
}

function noteFailures(best: BestTests, report: TestReport, isEdited: IsEdited): string[] {
  const failed = new Set(namesWith(report, 'failed'));
  const reached = new Map<string, { line: number; file?: string }>();
  for (const { name, file, line = 0 } of report.failures) {
    if (!failed.has(name) || best.passed.has(name)) continue;
    // A test that goes on after a failed assertion has got as far as its first one.
    if (line < (reached.get(name)?.line ?? Infinity)) reached.set(name, { line, file });
  }
  best.everFailed ||= failed.size > 0;

  const further: string[] = [];
  for (const [name, { line, file }] of reached) {
    const furthest = best.failing.get(name);
    // An edit moves the lines of a file, and a failure that comes with one may be a test that the maker just wrote.
    if (isEdited(file)) {
      if (furthest !== undefined) best.failing.set(name, line);
      continue;
    }
    if (furthest && line > furthest) further.push(name);
    best.failing.set(name, Math.max(line, furthest ?? 0));
  }
  return further;
}

function updateCounts(best: BestTests, report: TestReport): string | undefined {
  if (report.unfinished) return undefined;
  const before = { ...best };
  // Skipping or deleting a failing test must not look like fixing it.
  const isWhole = !report.partial && total(report) >= best.size;
  best.size ||= total(report);
  best.skipped = report.skipped;
  best.mostPassed = Math.max(best.mostPassed, report.passed);
  best.fewestUnloaded = Math.min(best.fewestUnloaded, unloadedIn(report));
  if (isWhole) best.fewestUnmet = Math.min(best.fewestUnmet, report.failed + report.skipped);

  if (report.passed + report.failed === 0) return undefined;
  // After nothing but partial runs, a whole one has more tests without any work having been done.
  if (before.size === 0 && before.ranSome) return undefined;
  if (before.size === 0 || best.fewestUnloaded < before.fewestUnloaded) return 'tests run that did not run before';
  const morePass = best.mostPassed > before.mostPassed || report.counted === false;
  const fewerFail = best.fewestUnmet < before.fewestUnmet;
  return morePass && fewerFail ? `down to ${plural(report.failed, 'failing test')}` : undefined;
}

function unloadedIn({ partial, failures, failed }: TestReport): number {
  return partial ? Math.max(0, failures.length - failed) : 0;
}

function named(names: string[]): string {
  const clipped = names.map((name) => clip(name, 80));
  return listSome(clipped, 2);
}
