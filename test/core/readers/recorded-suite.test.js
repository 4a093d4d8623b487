// Recorded from Playwright 1.66, Deno 2.8, Jasmine 7.1, uvu 0.5, PHPUnit 9.6, Minitest 5.15, test-unit 3.5, CTest 3.25,
// GoogleTest 1.12, gotestsum 1.8, pytest 9.1 with xdist 3.8 and tox 4, Gradle 9.3, .NET 10 (VSTest, with a minimal test
// adapter), Turborepo 2.11, Nx 24.2 (20.8 for its stream), Lerna 8.2 and Yarn 4.19. Some lines of noise are left out.
import { describe, expect, test } from 'vitest';
import { readCoverageOutput } from '../../../src/core/readers/coverage.ts';
import { readProblems } from '../../../src/core/readers/problems.ts';
import { readTests } from '../../../src/core/readers/tests.ts';
import { counts, messages, named, places, recorded, recordedSuite } from './printed.js';

const COUNTS = { failing: [2, 1, 1], passing: [3, 0, 1], skipped: [2, 0, 2], deleted: [2, 0, 1], empty: [0, 0, 0] };

describe.each([
  ['playwright', 'math.spec.js > math > wrongly', 'math.spec.js:4', 'Received: 3'],
  ['playwright-list', 'math.spec.js > math > wrongly', 'math.spec.js:4', 'Received: 3'],
  ['deno', './math_test.js > wrongly', 'math_test.js:3', '3 == 4'],
  ['jasmine', 'math wrongly', 'math.spec.js:3', 'Expected 3 to be 4.'],
  ['uvu', 'wrongly', 'math.js:3', 'strictly equal'],
  ['phpunit', 'MathTest::testWrongly', 'MathTest.php:4', '3 is identical to 4'],
  ['minitest', 'MathTest#test_wrongly', 'math_test.rb:4', 'Actual: 3'],
  ['minitest-verbose', 'MathTest#test_wrongly', 'math_test.rb:4', 'Actual: 3'],
  ['ctest', 'wrongly', 'undefined:undefined', 'got 3, want 4'],
  ['googletest', 'Math.Wrongly', 'math_test.cc:3', 'Which is: 3'],
  ['gotestsum', 'math > TestWrongly', 'math_test.go:6', 'got 3, want 4'],
  ['gotestsum-verbose', 'math > TestWrongly', 'math_test.go:6', 'got 3, want 4'],
  ['xdist', 'test_math.py::test_wrongly', 'test_math.py:3', 'assert (1 + 2) == 4'],
  ['gradle-logging', 'MathTest > wrongly', 'MathTest.java:4', 'AssertionError'],
  ['dotnet', 'MathTest.Wrongly', 'MathTest.cs:3', 'got 3, want 4'],
  ['dotnet-normal', 'MathTest.Wrongly', 'MathTest.cs:3', 'got 3, want 4'],
])('%s', (tool, name, place, message) => {
  const suite = recordedSuite(tool);

  test.each(Object.keys(suite).filter((version) => version in COUNTS))('counts the %s suite', (version) => {
    for (const output of [suite[version], suite[version].replace(/\n+/g, '\r\n')]) {
      const report = readTests(output);
      expect(counts(report)).toEqual(COUNTS[version]);
      expect([report.unfinished, report.counted, report.guessed]).toEqual([undefined, undefined, undefined]);
    }
  });

  test('names the failing test as it does once that passes', () => {
    const [red, green] = [readTests(suite.failing), readTests(suite.passing)];
    expect([named(red, 'failed'), places(red.failures)]).toEqual([[name], [place]]);
    expect(messages(red.failures)).toContain(message);
    expect(named(green, 'passed').includes(name)).toBe(green.namesPasses);
  });
});

test.each(['jasmine', 'uvu', 'phpunit', 'minitest', 'googletest', 'dotnet'])(
  '%s is unfinished when the source exits',
  (tool) => expect(readTests(recordedSuite(tool).exits).unfinished).toBeTruthy(),
);

test.each([
  ['playwright', 'a flaky test, a step and logged totals', [2, 1, 0], ['[desk top] > a.spec.js > steps'], false],
  ['deno', 'a file that crashes', [1, 0, 0], [], true],
  ['jasmine', 'a focused spec and a hook that fails', [1, 0, 1], [], true],
  ['uvu', 'a named suite', [1, 1, 0], ['math > wrongly'], true],
  [
    'phpunit',
    'two runs, data sets and a risky test',
    [3, 2, 0],
    ['ATest::testSet with data set #1', 'ATest::testThrows'],
    false,
  ],
  ['minitest', 'an error and logged totals', [1, 1, 0], ['Math#test_0001_adds up'], false],
  ['gotestsum', 'failures that are run again', [1, 2, 0], ['. > TestDeep', '. > TestDeep/wrongly'], true],
])('%s with %s', (tool, _what, expected, failed, partial) => {
  const report = readTests(recordedSuite(tool).odd);
  expect([counts(report), named(report, 'failed'), report.partial]).toEqual([expected, failed, partial]);
});

test.each([
  ['deno-steps', [6, 0, 0], [5, 0, 1]],
  ['test-unit', [3, 0, 1], [2, 0, 2]],
])('%s tells a skip from a pass', (tool, passing, skipped) => {
  const suite = recordedSuite(tool);
  expect([suite.passing, suite.skipped].map((output) => counts(readTests(output)))).toEqual([passing, skipped]);
});

test.each([
  ['PHPUnit 9.6.7 by Sebastian Bergmann and contributors.', 'phpunit'],
  ['Test project is set up', 'ctest'],
  ['Randomized with seed 1\nloading\nStarted', 'minitest'],
  ['DONE 5 migrations\n✓  seeded', 'minitest'],
])('%j begins no run that %s then leaves unfinished', (before, tool) => {
  const report = readTests(`${before}\n${recordedSuite(tool).passing}`);
  expect([counts(report), report.unfinished]).toEqual([COUNTS.passing, undefined]);
});

test('totals with no banner, as from two programs with --gtest_brief, are summed', () => {
  const brief = '[==========] 2 tests from 1 test suite ran. (0 ms total)\n[  PASSED  ] 2 tests.\n';
  expect(counts(readTests(brief + brief))).toEqual([4, 0, 0]);
});

test("tox's environments are summed", () => {
  const { failing, passing } = recordedSuite('tox');
  expect([...counts(readTests(failing)), ...counts(readTests(passing))]).toEqual([4, 2, 2, 6, 0, 2]);
});

test.each(['turbo', 'nx-stream', 'lerna-stream', 'yarn'])('%s: a test has one name, run or replayed', (tool) => {
  const { failing, ...green } = recordedSuite(tool);
  const failed = named(readTests(failing), 'failed');
  expect(failed).toEqual([expect.stringMatching(/@shop\/api.*: wrongly$/)]);
  for (const report of Object.values(green).map((output) => readTests(output))) {
    expect(counts(report)).toEqual([6, 0, 2]);
    expect(named(report, 'passed')).toContain(failed[0]);
    expect(report.counted).toBeUndefined();
  }
});

test.each(['nx', 'turbo-new-only', 'turbo-errors-only', 'gradle'])(
  '%s hides passes, which are then uncounted',
  (tool) => {
    const { failing, passing, again } = recordedSuite(tool);
    expect(readTests(failing).failed).toBe(1);
    for (const output of [passing, again]) {
      expect(readTests(output)).toMatchObject({ counted: false, failures: [] });
      expect(readTests(output.replace(/\btest\b/g, 'lint'))?.counted).toBeUndefined();
    }
  },
);

test('a Gradle task that is up to date, or from the cache, is uncounted; one with no source ran no test', () => {
  const { again, restored } = recordedSuite('gradle-logging');
  expect([again, restored].map((output) => readTests(output).counted)).toEqual([false, false]);
  expect(readTests('> Task :test NO-SOURCE')).toMatchObject({ passed: 0, namesPasses: true });
});

test("C#'s syntax errors", () => {
  const { problems, ...report } = readProblems(recordedSuite('dotnet').broken);
  expect(report).toMatchObject({ count: 5, aborted: true });
  expect(problems[2]).toEqual({
    name: 'error',
    message: 'error CS1031: Type expected',
    file: '/project/MathTest.cs',
    line: 6,
  });
});

test.each([
  ['lines', { covered: 6, total: 9 }],
  ['statements', { covered: 7, total: 10 }],
  ['functions', { covered: 2, total: 3 }],
  ['branches', { problem: 'it measures no branches' }],
])('cargo-llvm-cov 0.8: %s', (metric, expected) => {
  expect(readCoverageOutput(recorded('coverage-llvm'), metric)).toMatchObject(expected);
});
