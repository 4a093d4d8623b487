import { failureFromStack } from '../failure.ts';
import { blockAfter, indentOf, outline } from '../lines.ts';
import { countCases, newRun, numberBefore, type TestRun, type TestStatus } from '../report.ts';

const FILE = /^ ?(?:PASS|FAIL) {1,2}(\S.*\.(?:[cm]?[jt]sx?|vue|coffee))(?: \([\d.]+ m?s.*\))?$/;
const TICK = /^ +(?:([✓√])|([✕×])|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?$/;
const NOT_A_TEST = /^(?:Console|Validation Warning:?|Deprecation Warning:?|Cannot log after tests are done.*)$/;

export function readJest(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let from = 0;
  for (const [index, line] of lines.entries()) {
    if (/^No tests found(?:, exiting with code \d| related to files changed)/.test(line))
      runs.push(newRun('jest', index));
    if (!line.startsWith('Test Suites: ') || !/^Tests: +.*\d total$/.test(lines[index + 1] ?? '')) continue;
    runs.push(withSummary(readFiles(lines, from, index), line, lines[index + 1] as string, index + 1));
    from = index + 2;
  }
  const exit = lines.findIndex((line, index) => index >= from && line.startsWith('  ●  process.exit called with'));
  if (exit >= 0) {
    const run = readFiles(lines, from, exit);
    run.failures.push(
      failureFromStack(
        'process.exit',
        lines.slice(exit, exit + 40).map((line) => line.replace('●', '')),
      ),
    );
    const unfinished = 'process.exit ended jest before its summary';
    runs.push({ ...run, ...countCases(run.cases), end: exit, unfinished });
  }
  return runs;
}

function withSummary(run: TestRun, suites: string, tests: string, end: number): TestRun {
  const failed = numberBefore(tests, 'failed');
  const bailed = / \d+ of \d+ total/.test(suites);
  const partial = bailed && failed > 0 ? true : run.partial && numberBefore(suites, 'failed') > 0;
  const skipped = numberBefore(tests, 'skipped', 'todo', 'pending');
  return { ...run, passed: numberBefore(tests, 'passed'), failed, skipped, partial, end };
}

function readFiles(lines: string[], from: number, to: number): TestRun {
  const run = newRun('jest', to);
  let file = '';
  let listed = new Set<string>();
  for (let index = from; index < to; index++) {
    const line = lines[index] as string;
    if (line === 'Summary of all failing tests') break;
    const header = FILE.exec(line)?.[1]?.trim();
    if (header) {
      file = header;
      run.start = Math.min(run.start, index);
      listed = readTicks(lines, index, file, run);
    }
    const title = file && line.startsWith('  ● ') ? line.slice(4) : '';
    if (!title || title.startsWith(' ') || NOT_A_TEST.test(title)) continue;
    const block = blockAfter(lines, index, (next) => /^(?:\S| {2}● )/.test(next));
    const path = file.split(' ').at(-1);
    const didNotLoad = title === 'Test suite failed to run';
    const name = didNotLoad ? file : `${file} > ${title.replaceAll(' › ', ' > ')}`;
    run.failures.push(failureFromStack(name, block, path));
    if (didNotLoad) run.partial = true;
    else if (!listed.has(name)) run.cases.push({ name, status: 'failed' });
    listed.add(name);
  }
  return run;
}

/** The tree of tests under a file's header, which `--verbose` and a run of one file print. */
function readTicks(lines: string[], header: number, file: string, run: TestRun): Set<string> {
  const place = outline();
  const listed = new Set<string>();
  for (const line of blockAfter(lines, header, (next) => !/^ {2,}[^ ●]/.test(next), Infinity)) {
    const [, passed, failed, title] = TICK.exec(line) ?? [];
    const path = place(indentOf(line), title ?? line.trim());
    if (title === undefined) continue;
    const status: TestStatus = passed ? 'passed' : failed ? 'failed' : 'skipped';
    const name = [file, ...path].join(' > ');
    run.cases.push({ name, status });
    listed.add(name);
  }
  return listed;
}
