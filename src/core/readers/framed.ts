import type { TestCounts } from '../model/check.ts';
import { countCases, newRun, type RunReader, type TestRun } from './report.ts';

/** A runner whose output lies between a line that opens it and a line of totals. */
export interface Frame {
  runner: string;
  opens: RegExp;
  /** The opening line is no banner: a run may have several, or none. */
  reopens?: true;
  closes(line: string, next: string): boolean;
  /** The tests and failures in a run's lines, which may break off anywhere. */
  read(body: string[]): Pick<TestRun, 'cases' | 'failures'> & { partial?: boolean };
  /** The totals of a whole run, whose last line is the one that `closes` it. */
  count(body: string[]): TestCounts & { partial?: boolean };
}

export function framedReader(frame: Frame): RunReader {
  return (lines) => {
    const runs: TestRun[] = [];
    let [start, depth] = [-1, 0];
    for (const [index, line] of lines.entries()) {
      if (frame.opens.test(line)) {
        if (depth === 0) start = index;
        depth = frame.reopens ? 1 : depth + 1;
      }
      if (!frame.closes(line, lines[index + 1] ?? '') || --depth > 0) continue;
      const previous = runs.at(-1);
      const run = finished(frame, lines, depth === 0 ? start : (previous?.end ?? -1) + 1, index);
      // Of two totals under one banner a test printed the first, unless that one has failures to show.
      const replaces = depth < 0 && !frame.reopens && previous?.start === start && previous.failures.length === 0;
      if (replaces) runs[runs.length - 1] = continued(previous, run);
      else runs.push(depth === 0 ? run : { ...run, start: index });
      depth = 0;
    }
    return depth > 0 ? [...runs, brokenOff(frame, lines, start)] : runs;
  };
}

function finished({ runner, read, count }: Frame, lines: string[], start: number, end: number): TestRun {
  const body = lines.slice(start, end + 1);
  const [found, totals] = [read(body), count(body)];
  return { ...newRun(runner, start), ...found, ...totals, end, partial: Boolean(found.partial || totals.partial) };
}

function continued(earlier: TestRun, run: TestRun): TestRun {
  for (const test of run.cases) earlier.cases.push(test);
  return { ...run, start: earlier.start, cases: earlier.cases };
}

function brokenOff({ runner, read }: Frame, lines: string[], start: number): TestRun {
  const { cases, failures } = read(lines.slice(start));
  const unfinished = `${runner} began, and printed no summary`;
  return { ...newRun(runner, start), ...countCases(cases), cases, failures, end: lines.length - 1, unfinished };
}
