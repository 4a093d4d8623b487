import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCoverageFile, readCoverageOutput } from '../../../src/core/readers/coverage.ts';
import { excerpt } from '../../../src/core/readers/excerpt.ts';
import { fingerprint } from '../../../src/core/readers/fingerprint.ts';
import { outerLines } from '../../../src/core/readers/lines.ts';
import { countFailures } from '../../../src/core/readers/report.ts';
import { readResults } from '../../../src/core/readers/results.ts';
import { readTests } from '../../../src/core/readers/tests.ts';
import { counts, named, recorded, recordedSuite } from './printed.js';

/** Written in the form that it prints, not recorded from it. */
const SUREFIRE_3 = `[INFO]  T E S T S
[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.05 s <<< FAILURE! -- in a.MathTest
[ERROR] a.MathTest.adds -- Time elapsed: 0.01 s <<< FAILURE!
org.opentest4j.AssertionFailedError: expected: <4> but was: <3>
\tat a.MathTest.adds(MathTest.java:9)
[INFO] Results:
[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1`;

test('Maven with Surefire 3', () => {
  expect(readTests(SUREFIRE_3)).toMatchObject({
    runner: 'maven',
    passed: 2,
    failed: 1,
    skipped: 1,
    failures: [{ line: 9 }],
  });
});

test("a Go test's reason is not crowded out by what the program logs", () => {
  const log = '2027/01/08 14:09:27 DEBUG: a job ran\n'.repeat(100);
  const output = `=== RUN   TestJobs\n${log}    jobs_test.go:26: got 65, want 99\n--- FAIL: TestJobs (1.13s)\nFAIL\nFAIL\tjobs\t1.2s`;
  expect(readTests(output).failures).toEqual([
    { name: 'jobs > TestJobs', message: 'got 65, want 99', file: 'jobs_test.go', line: 26 },
  ]);
});

test('a test that fails by its subtest is no further failure, but one that is only counted is', () => {
  const go = '--- FAIL: TestSum (0.00s)\n    --- FAIL: TestSum/empty (0.00s)\nFAIL\nFAIL\tshop\t0.1s';
  expect([readTests(go).failed, countFailures(readTests(go))]).toEqual([2, 1]);
  expect(countFailures(readTests(SUREFIRE_3.replaceAll('Failures: 1', 'Failures: 2')))).toBe(2);
});

describe('suites written in the shell', () => {
  test.each([
    ['1..2\nok 1 - a\nnot ok 2 - b', [1, 1, 0]],
    ['ok\nok\n1..2', [2, 0, 0]],
    ['ok\n1..2\nok 1\nnot ok 2 # TODO later', [1, 0, 1]],
    ['ok 1\n1..1\nok 1\nnot ok 2\n1..2', [2, 1, 0]],
    ['1..0 # SKIP no database', [0, 0, 0]],
    ['t/a.t .. ok\nAll tests successful.\nFiles=1, Tests=3,  0 wallclock secs\nResult: PASS', [3, 0, 0]],
  ])('TAP: %j', (output, expected) => {
    expect(counts(readTests(output))).toEqual(expected);
    expect(readTests(output).unfinished).toBeUndefined();
  });

  test.each(['1..3\nok 1\nok 2', '1..3', 'TAP version 14\nok 1', '1..2\nok 1\nBail out! no database'])(
    'unfinished: %j',
    (output) => {
      expect(readTests(output).unfinished).toBeTruthy();
      expect(readResults(output).problem).toMatch(/truncated/);
    },
  );

  test.each([
    ['3 passed, 1 failed', [3, 1, 0]],
    ['Passed: 3  Failed: 0  Skipped: 2', [3, 0, 2]],
    ['Results: 3 passed, 0 failed', [3, 0, 0]],
    ['4 tests, 1 failure', [3, 1, 0]],
    ['3/4 tests passed', [3, 1, 0]],
    ['PASS a\nFAIL: b: got 3\n[SKIP] c\nd ... PASSED', [2, 1, 1]],
    ['ok 1 - a\nnot ok 2 - b', [1, 1, 0]],
    ['FAIL expected, as this tests an error\n2 passed, 0 failed', [2, 0, 0]],
    ['3 passed, 1 failed\n4 passed, 0 failed', [7, 1, 0]],
    ['unit: 3 passed, 1 failed\ne2e: 4 passed, 0 failed\nTotal: 7 passed, 1 failed', [7, 1, 0]],
  ])('guessed: %j', (output, expected) => {
    expect(counts(readTests(output))).toEqual(expected);
    expect(readTests(output).guessed).toBe(true);
  });

  test('a test keeps its name when it stops failing', () => {
    expect(named(readTests('FAIL adds (got 3)'), 'failed')).toEqual(named(readTests('PASS adds'), 'passed'));
    expect(named(readTests('FAIL: cli: adds: got 3\nPASS: cli: lists'), 'failed')).toHaveLength(1);
  });

  test.each([
    '',
    'ok',
    'ok 200',
    '✓ 31 modules transformed.\n✓ built in 1.2s',
    '\nrunning 3 tests\ndone',
    'All checks passed!',
    'Failed to fetch 2 files',
  ])('no tests in %j', (output) => expect(readTests(output)).toBeNull());
});

describe('several runners in one output', () => {
  const tools = 'playwright deno jasmine uvu phpunit minitest ctest googletest gotestsum gradle dotnet'.split(' ');
  const samples = [
    ...['bun', 'nextest', 'node-24', 'pytest-xdist', 'rspec-failing'].map(recorded),
    ...tools.map((tool) => recordedSuite(tool).failing),
    SUREFIRE_3,
  ];

  test('are summed in any order', async () => {
    const shuffled = fc.shuffledSubarray(samples, { minLength: 2 });
    await fc.assert(
      fc.property(shuffled, (outputs) => {
        const each = outputs.map((output) => counts(readTests(output)));
        expect(counts(readTests(outputs.join('\n')))).toEqual(
          [0, 1, 2].map((at) => each.reduce((sum, one) => sum + one[at], 0)),
        );
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test.each([
    ['web:test: ', 'cache miss, executing 1a2b'],
    ['@scope/web: ', '> @scope/web@1.0.0 test'],
    ['[web]: ', 'Process started'],
    ['tests-1  | ', ''],
  ])('behind the label %j', (label, opening) => {
    const labelled = `${opening}\n${recorded('pytest-xdist')}`.replace(/^/gm, label);
    expect(counts(readTests(labelled))).toEqual([2, 2, 1]);
  });

  test('a plan is not held against output whose middle is gone', () => {
    const report = readTests('1..900\nok 1\n[99 bytes left out]\nok 900', { truncated: true });
    expect(report).toMatchObject({ counted: false, namesPasses: false });
    expect(report.unfinished).toBeUndefined();
  });
});

describe('files that prove nothing', () => {
  test.each([
    [' \n', /empty/],
    ['<testsuite><testcase name="a"/>', /truncated/],
    ['<testsuite tests="3"/>', /truncated/],
    ['<testsuite><testcase name="a"></testsuite>', /malformed/],
    ['<testsuite><testcase name=a/><x></testsuite>', /malformed/],
    ['<html></html>', /malformed/],
    ['all good', /malformed/],
  ])('results: %j', (text, problem) => expect(readResults(text).problem).toMatch(problem));

  test('a JUnit file that counts a failure it does not list is not green', () => {
    expect(readResults('<testsuite errors="1"><testcase name="a"/></testsuite>').failures).toHaveLength(1);
  });

  test.each([
    ['', /empty/],
    ['{}', /no lines/],
    ['{"total": }', /malformed/],
    ['{"total":{"lines":{"covered":5,"total":4}}}', /malformed/],
    ['{"total":{"lines":{"covered":0,"total":0,"pct":100}}}', /no lines/],
    ['SF:a.js\nDA:x\nend_of_record', /malformed/],
    ['<coverage line-rate="1" lines-covered="0" lines-valid="0"/>', /no lines/],
  ])('coverage: %j', (text, problem) => expect(readCoverageFile(text, 'lines').problem).toMatch(problem));
});

test('lcov records of one file are merged, and of several printed totals the lowest counts', () => {
  const lcov = 'SF:a\nDA:1,1\nDA:2,0\nend_of_record\nSF:a\nDA:1,0\nDA:2,3\nend_of_record';
  expect(readCoverageFile(lcov, 'lines')).toEqual({ percent: 100, covered: 2, total: 2 });
  const output = '40.00% coverage, 2/5 lines covered\n100.00% coverage, 5/5 lines covered';
  expect(readCoverageOutput(output, 'lines')).toMatchObject({ percent: 40, lowestOf: 2 });
});

test('a fingerprint ignores noise, and not values', () => {
  const say = (n, got) =>
    `2027-01-0${n}T10:00:0${n}Z pid ${n}12 /tmp/x${n}/a at 0x7f00${n}a b.js:${n}:4 took ${n}.5ms: got ${got}`;
  expect(fingerprint(say(1, 3))).toBe(fingerprint(say(2, 3)));
  expect(fingerprint(say(1, 3))).not.toBe(fingerprint(say(1, 4)));
});

test('an excerpt has the first error and the end', () => {
  const filler = (word) => Array.from({ length: 200 }, (_, index) => `${word} ${index}`);
  const lines = excerpt(
    [...filler('compiling'), 'TypeError: the cause', ...filler('then'), 'the end'].join('\n'),
  ).split('\n');
  expect(lines).toEqual(expect.arrayContaining(['TypeError: the cause', 'the end']));
  expect(lines.length).toBeLessThan(35);
});

test('the excerpt of a flood has whole lines only', () => {
  const flood = Array.from({ length: 60_000 }, (_, index) => `line ${index % 2} of what a maker prints\n`).join('');
  expect(new Set(outerLines(flood))).toEqual(
    new Set(['line 0 of what a maker prints', 'line 1 of what a maker prints', '']),
  );
});
