import { clip, listSome, plural } from '../../model/format.ts';
import { type TestReport, total } from '../../readers/report.ts';

/** The best that one command's tests have done. */
export interface TestMarks {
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
  /** The tests that have failed and never passed, each with the furthest line that it has reached. */
  failing: Map<string, number>;
  passed: Set<string>;
}

/** Whether this turn changed that file; without one, any test file. */
type IsEdited = (file?: string) => boolean;

export function noTestMarks(): TestMarks {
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

/** Raises the marks to this report, and says what was better than ever, if anything was. */
export function raiseTestMarks(marks: TestMarks, report: TestReport, isEdited: IsEdited): string | undefined {
  const fixed = notePasses(marks, report);
  const further = noteFailures(marks, report, isEdited);
  const ofCounts = raiseCounts(marks, report);
  if (fixed.length > 0) return `${named(fixed)} ${fixed.length === 1 ? 'passes' : 'pass'} for the first time`;
  if (further.length > 0) return `${named(further)} ${further.length === 1 ? 'gets' : 'get'} further`;
  return ofCounts;
}

function notePasses(marks: TestMarks, report: TestReport): string[] {
  // Several tests may share a name, and the name passes when none of them does otherwise.
  const unmet = namesWith(report, 'failed', 'skipped');
  const passed = namesWith(report, 'passed');
  const silenceIsAPass = passesUnnamed(marks, report);
  const fixed = [...marks.failing.keys()].filter((name) => !unmet.has(name) && (passed.has(name) || silenceIsAPass));
  for (const name of [...fixed, ...passed].filter((each) => !unmet.has(each))) {
    marks.failing.delete(name);
    marks.passed.add(name);
  }
  return fixed;
}

/** Where passes are not named, a failure that is gone has passed, unless it may have been skipped or not reached. */
function passesUnnamed(marks: TestMarks, report: TestReport): boolean {
  if (report.namesPasses || report.unfinished) return false;
  if (report.counted === false) return unloadedIn(report) <= marks.fewestUnloaded && report.skipped <= marks.skipped;
  // A run that stops at its first failure reaches more skipped tests as it gets further.
  return report.passed > marks.mostPassed && (report.partial || report.skipped <= marks.skipped);
}

function noteFailures(marks: TestMarks, report: TestReport, isEdited: IsEdited): string[] {
  const failed = namesWith(report, 'failed');
  const reached = new Map<string, { line: number; file?: string }>();
  for (const { name, file, line = 0 } of report.failures) {
    if (!failed.has(name) || marks.passed.has(name)) continue;
    // A test that goes on after a failed assertion has got as far as its first one.
    if (line < (reached.get(name)?.line ?? Infinity)) reached.set(name, { line, file });
  }
  marks.everFailed ||= failed.size > 0;

  const further: string[] = [];
  for (const [name, { line, file }] of reached) {
    const furthest = marks.failing.get(name);
    // An edit moves the lines of a file, and a failure that comes with one may be a test that the maker just wrote.
    if (isEdited(file)) {
      if (furthest !== undefined) marks.failing.set(name, line);
      continue;
    }
    if (furthest && line > furthest) further.push(name);
    marks.failing.set(name, Math.max(line, furthest ?? 0));
  }
  return further;
}

function raiseCounts(marks: TestMarks, report: TestReport): string | undefined {
  if (report.unfinished) return undefined;
  const before = { ...marks };
  // Skipping or deleting a failing test must not look like fixing it.
  const isWhole = !report.partial && total(report) >= marks.size;
  marks.size ||= total(report);
  marks.skipped = report.skipped;
  marks.mostPassed = Math.max(marks.mostPassed, report.passed);
  marks.fewestUnloaded = Math.min(marks.fewestUnloaded, unloadedIn(report));
  if (isWhole) marks.fewestUnmet = Math.min(marks.fewestUnmet, report.failed + report.skipped);

  if (report.passed + report.failed === 0) return undefined;
  if (before.size === 0 || marks.fewestUnloaded < before.fewestUnloaded) return 'tests run that did not run before';
  const morePass = marks.mostPassed > before.mostPassed || report.counted === false;
  const fewerFail = marks.fewestUnmet < before.fewestUnmet;
  return morePass && fewerFail ? `down to ${plural(report.failed, 'failing test')}` : undefined;
}

function unloadedIn({ partial, failures, failed }: TestReport): number {
  return partial ? Math.max(0, failures.length - failed) : 0;
}

function namesWith({ cases }: TestReport, ...statuses: string[]): Set<string> {
  return new Set(cases.filter(({ status }) => statuses.includes(status)).map(({ name }) => name));
}

function named(names: string[]): string {
  const clipped = names.map((name) => clip(name, 80));
  return listSome(clipped, 2);
}
