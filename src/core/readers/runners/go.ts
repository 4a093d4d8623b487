import type { Failure } from '../../model/check.ts';
import { ifPossible } from '../../model/if-possible.ts';
import { placeIn, toMessage } from '../failure.ts';
import { countCases, newRun, type TestRun, type TestStatus } from '../report.ts';

const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(?:[\t ](.*))?$/;
const MARKER = /^ *(?:=== (RUN|CONT|NAME|PAUSE) +(\S+)$|--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$)/;
const REPORT = /^\s*\S+\.go:\d+: ?/;
const STATUS: Record<string, TestStatus> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };

/** `go test`, plain, `-v` or `-json`: one run for each package. */
export function readGo(lines: string[]): TestRun[] {
  const first = lines.findIndex(isEvent);
  if (first < 0) return readPackages(lines);
  const runs = readPackages(replayEvents(lines));
  return runs.map((run, index) => ({ ...run, start: first + index, end: first + index }));
}

function isEvent(line: string): boolean {
  return /^\{"(?:Time|Action|ImportPath)":/.test(line) && line.includes('"Action":"');
}

/** The events of `-json` carry what `-v` prints, with the packages interleaved. */
function replayEvents(lines: string[]): string[] {
  const printed = new Map<string, string>();
  for (const line of lines) {
    const [, name = '', output] = isEvent(line)
      ? (/(?:"Package":"([^"]*)".*)?"Output":("(?:[^"\\]|\\.)*")/.exec(line) ?? [])
      : [];
    const text = output ? unquote(output) : isEvent(line) ? '' : `${line}\n`;
    printed.set(name, (printed.get(name) ?? '') + text);
  }
  return [...printed.values()]
    .join('\n')
    .split('\n')
    .map((line) => line.slice(0, 1000));
}

function unquote(text: string): string {
  return ifPossible(() => JSON.parse(text)) ?? '\n';
}

function readPackages(lines: string[]): TestRun[] {
  const runs: TestRun[] = [];
  let buildErrors: Map<string, Failure[]> | undefined;
  let start = -1;
  for (const [index, line] of lines.entries()) {
    if (start < 0 && MARKER.test(line)) start = index;
    const [, verdict, name = '', note = ''] = PACKAGE.exec(line) ?? [];
    if (!verdict) continue;
    const run = readPackage(lines, start < 0 ? index : start, index, name);
    const isEmpty = /\[no test(?: files|s to run)\]/.test(note);
    if (verdict === 'FAIL' && run.failures.length === 0) {
      buildErrors ??= readBuildErrors(lines);
      run.failures = buildErrors.get(name)?.splice(0) ?? [
        { name, message: toMessage([crashBefore(lines, index) ?? note]) },
      ];
      run.partial = true;
    } else if (verdict !== 'FAIL' && !isEmpty && !lines[run.start]?.startsWith('=== RUN')) {
      // Without -v, a package that passes prints nothing of its tests.
      Object.assign(run, { cases: [], failures: [], passed: 0, failed: 0, skipped: 0, counted: false });
    }
    runs.push(run);
    start = -1;
  }
  // A test binary that is run by itself prints no line for its package.
  if (lines[start]?.startsWith('=== RUN')) runs.push(readPackage(lines, start, lines.length - 1, ''));
  return runs;
}

function readPackage(lines: string[], start: number, end: number, name: string): TestRun {
  const run = { ...newRun('go', start), end };
  const isVerbose = lines[start]?.startsWith('=== RUN');
  const tests = new Map<string, { status?: TestStatus; printed: string[] }>();
  let printed: string[] = [];
  for (const line of lines.slice(start, end + 1)) {
    const [marker, action, running, verdict = '', test = running ?? ''] = MARKER.exec(line) ?? [];
    if (marker && !tests.has(test) && (action === 'RUN' || !isVerbose)) tests.set(test, { printed: [] });
    const known = marker ? tests.get(test) : undefined;
    if (known && known.status !== 'failed') known.status = STATUS[verdict] ?? known.status;
    if (known) printed = known.printed;
    else if (!PACKAGE.test(line) && !/^(?:FAIL|PASS)$/.test(line)) printed.push(line);
  }

  const failedBelow = new Set([...tests].flatMap(([test, { status }]) => (status === 'failed' ? parentOf(test) : [])));
  for (const [test, { status, printed }] of tests) {
    const fullName = name ? `${name} > ${test}` : test;
    if (status) run.cases.push({ name: fullName, status });
    else if (!test.startsWith('Benchmark')) run.unfinished ??= `${test} began, and has no result`;
    if (status === 'failed' && !failedBelow.has(test)) run.failures.push(goFailure(fullName, printed));
    run.partial ||= status === 'failed' && printed.some((line) => line.startsWith('panic: '));
  }
  return { ...run, ...countCases(run.cases), ...(!isVerbose && tests.size > 0 && { counted: false }) };
}

function parentOf(test: string): string[] {
  return test.includes('/') ? [test.slice(0, test.lastIndexOf('/'))] : [];
}

/** From what a failing test printed. */
export function goFailure(name: string, printed: string[]): Failure {
  const stack = printed.findIndex((line) => line.startsWith('goroutine '));
  const all = stack < 0 ? printed : printed.slice(0, stack);
  // Go indents what the test reports. The rest is the program's own log, which would crowd out the reason.
  const reported = all.filter((line) => /^(\s|panic: )/.test(line));
  const isReported = reported.some((line) => REPORT.test(line) || line.startsWith('panic: '));
  const told = (isReported ? reported : all).map((line) => line.replace(REPORT, ''));
  const place = printed.map((line) => /^\s*(\S+_test\.go:\d+)/.exec(line)?.[1]).find(Boolean);
  return { name, message: toMessage(told), ...placeIn(place ?? '') };
}

function crashBefore(lines: string[], index: number): string | undefined {
  return lines.slice(Math.max(0, index - 60), index).findLast((line) => /^(?:panic|fatal error): /.test(line));
}

function readBuildErrors(lines: string[]): Map<string, Failure[]> {
  const errors = new Map<string, Failure[]>();
  let name = '';
  for (const line of lines) {
    name = /^# (\S+?)(?:_test)?(?: \[|$)/.exec(line)?.[1] ?? name;
    const [, place, message = ''] = /^(?:vet: )?(\S+\.go:\d+):\d+: (.*)$/.exec(line) ?? [];
    if (place && !errors.has(name)) errors.set(name, []);
    if (place) errors.get(name)?.push({ name, message, ...placeIn(place) });
  }
  return errors;
}
