import type { Failure } from '../../model/check.ts';
import { type Place, placeInTest, toMessage } from '../failure.ts';
import { blockAfter } from '../lines.ts';
import type { TestRun, TestStatus } from '../report.ts';

const VERDICT = 'PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS';
const VERBOSE = new RegExp(`^(\\S+\\.\\w+::.*?)(?: <- \\S+)? (${VERDICT})\\b`);
const FROM_WORKER = new RegExp(`^\\[gw\\d+\\] (?:\\[ *\\d+%\\] )?(${VERDICT}) (.+)$`);
const RECAP = /^(FAILED|ERROR|PASSED|SUBFAILED(?:[[(].*?[\])])?) (\S+\.\w+(?:::[^\s[]+(?:\[.*?\])?)?)(?: - (.*))?$/;
const HEADING = /^_+ (?:ERROR (?:collecting|at \w+ of) )?([^_ ].*|_\w.*) _+$/;

/**
 * Adds a session's named tests and failures to `run`. Returns what its summary counts that is no test of its own:
 * files that did not load, and the `repeats` of a test that also failed in its teardown or in subtests.
 */
export function readPytestDetails(lines: string[], run: TestRun) {
  const statuses = new Map<string, TestStatus>();
  const failures = new Map<string, Failure>();
  const repeats = { passed: 0, failed: 0 };
  const failedItself = new Set<string>();
  const tracebacks = readTracebacks(lines);
  const recap = lines.findLastIndex((line) => /^=+ short test summary info =+$/.test(line));
  const details = lines.findIndex((line) => /^=+ (?:FAILURES|ERRORS) =+$/.test(line));

  for (const line of details < 0 ? lines : lines.slice(0, details)) {
    const [, name, verdict] = VERBOSE.exec(line) ?? [];
    const [, workerVerdict = verdict, id = name] = FROM_WORKER.exec(line) ?? [];
    if (id && workerVerdict) statuses.set(id, toStatus(workerVerdict));
  }
  for (const line of recap < 0 ? [] : lines.slice(recap)) {
    const [, verdict = '', name, said = ''] = RECAP.exec(line) ?? [];
    if (!name) continue;
    if (name.includes('::')) statuses.set(name, toStatus(verdict));
    if (verdict === 'PASSED') continue;
    if (!verdict.startsWith('SUB')) failedItself.add(name);
    const [file = '', ...path] = name.split('::');
    const traceback = tracebacks.get(path.join('.') || file)?.pop();
    if (failures.has(name)) repeats.failed++;
    else failures.set(name, toFailure(name, traceback ?? [], said, file));
  }
  // A `unittest` test whose subtests fail is also counted as passed.
  const inSubtestsOnly = failures.size - failedItself.size;
  // Without `-r` there is no recap, and the headings are all there is.
  if (recap < 0) for (const [name, [block = []]] of tracebacks) failures.set(name, toFailure(name, block, ''));
  const inTeardown = lines.filter((line) => /^_+ ERROR at teardown of /.test(line)).length;
  repeats.passed = inSubtestsOnly + Math.max(0, inTeardown - repeats.failed);

  run.cases = [...statuses].map(([name, status]) => ({ name, status }));
  run.failures = [...failures.values()];
  return { repeats, unloaded: [...failures.keys()].filter((name) => /^[^:]+\.py$/.test(name)).length };
}

function toStatus(verdict: string): TestStatus {
  if (verdict.includes('PASS')) return 'passed';
  return verdict === 'SKIPPED' || verdict === 'XFAIL' ? 'skipped' : 'failed';
}

/** By heading, last first: tests in different files may share one. */
function readTracebacks(lines: string[]): Map<string, string[][]> {
  const tracebacks = new Map<string, string[][]>();
  for (let index = lines.length - 1; index >= 0; index--) {
    const heading = HEADING.exec(lines[index] as string)?.[1];
    if (!heading) continue;
    const ends = (line: string) => HEADING.test(line) || /^(?:-+ Captured |=+ )/.test(line);
    if (!tracebacks.has(heading)) tracebacks.set(heading, []);
    tracebacks.get(heading)?.push(blockAfter(lines, index, ends, 2000));
  }
  return tracebacks;
}

function toFailure(name: string, traceback: string[], said: string, testFile?: string): Failure {
  const explained = traceback.filter((line) => /^E(?: |$)/.test(line));
  // Which function a name stands for says nothing, and neither do the "and" lines that go with it.
  const namesFunction = explained.some((line) => /^E +\+ +where .*<function/.test(line));
  const errors = explained.filter(
    (line) => !namesFunction || !/^E +\+ +(?:where .*<function|and .* object at 0x)/.test(line),
  );
  const places = traceback.flatMap((line): Place[] => {
    const [, file, number] = /^(\S+\.py):(\d+):/.exec(line) ?? [];
    return file ? [{ file, line: Number(number) }] : [];
  });
  const message = toMessage(errors.map((line) => line.slice(1))) || said;
  return { name, message, ...placeInTest(places.reverse(), testFile) };
}
