import { blockAfter } from '../lines.ts';
import { countCases, newRun, numberBefore, type TestRun, type TestStatus, total } from '../report.ts';
import { readPytestDetails } from './pytest-details.ts';

const BANNER = /^=+ test session starts =+$/;
const SUMMARY =
  /^(?:=+ )?(no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
const OUTCOME = /\d (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)\b|no tests ran/;
const PROGRESS = /^(?:\S+\.\w+ )?([.FEsxXRu,]+) +\[ *(?:\d+%|\d+\/\d+)\]$/;
const SECTION = /^=+ (?:FAILURES|ERRORS|warnings summary|short test summary info) =+$/;
const MARKS: Record<string, TestStatus> = {
  '.': 'passed',
  X: 'passed',
  F: 'failed',
  E: 'failed',
  s: 'skipped',
  x: 'skipped',
};

export function readPytest(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (!BANNER.test(line) && !PROGRESS.test(line) && !SECTION.test(line) && !opensQuietly(lines, index)) continue;
    const run = readSession(lines, index);
    runs.push(run);
    index = run.end;
  }
  return runs;
}

/** With `-q` there is no banner, and a run that is cut short has no percentage. */
function opensQuietly(lines: string[], index: number): boolean {
  const line = lines[index] as string;
  if (/^(?:no tests ran|\d+ (?:deselected|skipped)) in [\d.]+s$/.test(line)) return true;
  return /^[.FEsx]+$/.test(line) && blockAfter(lines, index, (next) => !SECTION.test(next), 1).length > 0;
}

function readSession(lines: string[], start: number): TestRun {
  const hasBanner = BANNER.test(lines[start] as string);
  const summary = findSummary(lines, start, hasBanner);
  const end = summary ?? findEndWithoutSummary(lines, start, hasBanner);
  const body = lines.slice(start, end + 1);
  const run = { ...newRun('pytest', start), end };
  const { unloaded, repeats } = readPytestDetails(body, run);
  run.partial = unloaded > 0 || body.some((line) => /^!+ .* !+$/.test(line));

  const sections = body.findIndex((line) => SECTION.test(line));
  const progress = sections < 0 ? body : body.slice(0, sections);
  const reachedEnd = progress.some((line) => /\[(?:100%| *(\d+)\/\1)\]/.test(line));
  if (summary === undefined) {
    const marks = progress
      .flatMap((line) => [...(PROGRESS.exec(line)?.[1] ?? '')])
      .flatMap((mark) => MARKS[mark] ?? []);
    Object.assign(run, countCases(marks.length > 0 ? marks.map((status) => ({ name: '', status })) : run.cases));
    run.failed = Math.max(run.failed, countCases(run.cases).failed);
    // `-qq` never prints a summary.
    const isWhole = !hasBanner && (reachedEnd || run.partial || sections === 0);
    return isWhole ? run : { ...run, unfinished: 'pytest began, and printed no summary' };
  }

  const count = (...words: string[]) => numberBefore(lines[summary] as string, ...words);
  run.passed = Math.max(0, count('passed', 'xpassed') - repeats.passed);
  run.failed = Math.max(0, count('failed', 'errors?') - unloaded - repeats.failed);
  run.skipped = count('skipped', 'xfailed', 'deselected');
  const collected = Number(
    body.map((line) => /(?:collected |workers? \[)(\d+) items?/.exec(line)?.[1]).find(Boolean) ?? 0,
  );
  if (run.failed > 0 || unloaded > 0) return run;
  if (!reachedEnd && progress.some((line) => /\[ *\d+%\]$/.test(line)) && count('deselected', 'rerun') === 0) {
    return { ...run, unfinished: 'pytest stopped short of 100%' };
  }
  if (total(run) >= collected) return run;
  return { ...run, unfinished: `pytest collected ${collected} tests, and reported ${total(run)}` };
}

/** The session's own summary is its last: tests print others, even whole sessions, in its captured output. */
function findSummary(lines: string[], start: number, hasBanner: boolean): number | undefined {
  let summary: number | undefined;
  let depth = 1;
  let isCaptured = false;
  let isPastTests = false;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index] as string;
    if (index > start && BANNER.test(line)) {
      if (depth === 0 && !isCaptured) break;
      depth++;
    } else if (depth === 0 && !isCaptured && PROGRESS.test(line)) break;
    else if (/^-+ Captured \w+ \w+ -+$/.test(line)) isCaptured = true;
    else if (/^=+ short test summary info =+$/.test(line) && depth <= 1) {
      isPastTests = !isCaptured;
      if (isCaptured) [summary, depth, isCaptured] = [undefined, 1, false];
    } else if (
      OUTCOME.test(line) &&
      SUMMARY.test(line) &&
      (line.startsWith('=') === hasBanner || depth > 1 || !hasBanner)
    ) {
      depth = Math.max(0, depth - 1);
      if (depth === 0) summary = index;
      if (depth === 0 && isPastTests) break;
    }
  }
  return summary;
}

function findEndWithoutSummary(lines: string[], start: number, hasBanner: boolean): number {
  if (hasBanner) return lines.length - 1;
  const isOwn = (line: string) => PROGRESS.test(line) || SECTION.test(line) || /^(?:FAILED|ERROR|E|!+) /.test(line);
  return Math.max(start, lines.findLastIndex(isOwn));
}
