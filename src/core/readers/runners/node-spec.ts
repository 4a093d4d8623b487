import { failureFromStack } from '../failure.ts';
import { blockAfter, outline } from '../lines.ts';
import { countCases, newRun, type TestCase, type TestRun, type TestStatus } from '../report.ts';
import { countsIn, isFileName, noteCrashedFile, readTotals } from './node-test.ts';

const RESULT = /^( *)([✔✖﹣⚠▶]) (.+) \(\d+(\.\d+)?ms\)( # .*)?$/;
const HEADING = /^( *)▶ (.+)$/;
const RECAP = '✖ failing tests:';
/** The dot reporter lists its failures in this one's manner, and never prints a summary. */
const DOT_RECAP = 'Failed tests:';

interface Result {
  path: string[];
  status: TestStatus;
  index: number;
  /** A suite, or a test with subtests: this reporter prints both alike. */
  isParent: boolean;
}

/** node:test's spec reporter, the default from Node 23 on. */
export function readNodeSpec(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let results: Result[] = [];
  let start = -1;
  let place = outline();
  let previousIndent = 0;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    const [, margin = '', mark, name, fraction, directive] = RESULT.exec(line) ?? [];
    const heading = name ? null : HEADING.exec(line);
    // Mocha's ticks look the same, but have whole milliseconds.
    if (name && (fraction || start >= 0)) {
      if (start < 0) start = index;
      const status = directive || mark === '﹣' ? 'skipped' : mark === '✖' ? 'failed' : 'passed';
      results.push({ path: place(margin.length, name), status, index, isParent: previousIndent > margin.length });
      previousIndent = margin.length;
    } else if (heading) {
      if (start < 0 && /^ +[▶✔✖﹣]/.test(lines[index + 1] ?? '')) start = index;
      place(heading[1]?.length ?? 0, heading[2] ?? '');
    } else if (line.startsWith('ℹ tests ') && readTotals(lines, index).has('duration_ms')) {
      const run = finish(lines, results, start < 0 ? index : start, index);
      runs.push(run);
      [index, results, start, place, previousIndent] = [run.end, [], -1, outline(), 0];
    }
  }
  // A hand-written suite may print ticks and times too, but not to the nanosecond.
  const last = results.at(-1);
  if (last && lines[start - 2] !== DOT_RECAP && /\.\d{4,}ms/.test(lines[last.index] ?? '')) {
    const cases = results.filter(({ isParent }) => !isParent).map(toCase);
    const unfinished = 'node:test began, and printed no summary';
    runs.push({ ...newRun('node:test', start), ...countCases(cases), cases, end: last.index, unfinished });
  }
  return runs;
}

function finish(lines: string[], results: Result[], start: number, summary: number): TestRun {
  const totals = readTotals(lines, summary);
  const run = { ...newRun('node:test', start), ...countsIn(totals), end: summary + totals.size - 1 };
  const details = readRecap(lines, run);
  const hasParentTests = (totals.get('tests') ?? 0) > results.filter(({ isParent }) => !isParent).length;

  for (const result of results) {
    const test = toCase(result);
    if (result.status === 'failed' && test.wholeFile) {
      noteCrashedFile(run, test.name, lines.slice(Math.max(0, result.index - 40), result.index));
      continue;
    }
    if (!result.isParent || hasParentTests) run.cases.push(test);
    if (result.status !== 'failed') continue;
    const detail = details.get(result.path.at(-1) ?? '')?.pop();
    if (detail || !result.isParent) run.failures.push(failureFromStack(test.name, detail?.lines ?? [], detail?.file));
    if (detail && result.isParent) run.partial = true;
  }
  return run;
}

function toCase({ path, status, isParent }: Result): TestCase {
  const name = path.join(' > ');
  return { name, status, ...(path.length === 1 && !isParent && isFileName(name) && { wholeFile: true }) };
}

/** The errors listed after the totals, by short name, last first. Extends the run over them. */
function readRecap(lines: string[], run: TestRun) {
  const details = new Map<string, { lines: string[]; file?: string }[]>();
  const gap = blockAfter(lines, run.end, (line) => !/^(?:$|ℹ(?! tests ))/.test(line), Infinity);
  if (lines[run.end + gap.length + 1] !== RECAP) return details;
  run.end += gap.length + 1;
  while (run.end + 1 < lines.length && /^(?:$| |test at |[✖⚠] \S)/.test(lines[run.end + 1] as string)) {
    const name = /^✖ (.+) \([\d.]+ms\)$/.exec(lines[++run.end] ?? '')?.[1];
    if (!name) continue;
    const file = /^test at (.+):\d+:\d+$/.exec(lines[run.end - 1] ?? '')?.[1];
    if (!details.has(name)) details.set(name, []);
    details.get(name)?.push({ file, lines: blockAfter(lines, run.end, (line) => /^\S/.test(line)) });
  }
  for (const list of details.values()) list.reverse();
  return details;
}
