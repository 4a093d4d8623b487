import { describe, expect, test } from 'vitest';
import { excerpt } from '../../../src/core/readers/excerpt.ts';
import { readProblems } from '../../../src/core/readers/problems.ts';
import { silentPassOf } from '../../../src/core/readers/runners/maven.ts';
import { readTests } from '../../../src/core/readers/tests.ts';
import { counts, named, places, recorded } from './printed.js';

describe('Maven, recorded with Surefire 2.22', () => {
  test.each(['maven-failing', 'maven-quiet'])('%s', (name) => {
    const report = readTests(recorded(name));
    expect(counts(report)).toEqual([1, 2, 1]);
    expect(named(report, 'failed')).toEqual(['adds(a.CalcTest)', 'divides(a.CalcTest)']);
    expect(places(report.failures)).toEqual(['CalcTest.java:4', 'CalcTest.java:5']);
  });

  test('passing', () => expect(counts(readTests(recorded('maven-passing')))).toEqual([3, 0, 1]));

  test('a compile error is counted once', () => {
    const { problems } = readProblems(recorded('maven-compile-error'));
    expect(problems).toMatchObject([{ file: '/project/src/main/java/a/Calc.java', line: 1 }]);
  });

  test.each([
    ['mvn -q test', true],
    ['cd api && ./mvnw verify --quiet', true],
    ['mvn -B test', false],
    ['mvn -q compile && mvn test', false],
  ])('%s may pass in silence: %s', (command, may) => expect(silentPassOf(command) !== undefined).toBe(may));
});

describe('RSpec, recorded', () => {
  test('failures', () => {
    const report = readTests(recorded('rspec-failing'));
    expect(counts(report)).toEqual([2, 2, 1]);
    expect(named(report, 'failed')).toEqual(['Math adds', 'Math aggregates']);
  });

  test('a file that does not load', () => {
    expect(readTests(recorded('rspec-load-error'))).toMatchObject({
      partial: true,
      failures: [{ name: './spec/b_spec.rb', line: 1 }],
    });
  });
});

describe('dotnet, in forms that were written out and not recorded', () => {
  test("one project's failure after another's summary", () => {
    const report = readTests(`Test run for /p/A.dll (.NETCoreApp,Version=v8.0)
Test run for /p/B.dll (.NETCoreApp,Version=v8.0)
Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2, Duration: 9 ms - A.dll (net8.0)
  Failed B.Adds [< 1 ms]
  Error Message:
   Assert.Equal() Failure
  Stack Trace:
     at B.Adds() in /p/B.cs:line 9
Failed!  - Failed:     1, Passed:     1, Skipped:     0, Total:     2, Duration: 9 ms - B.dll (net8.0)`);
    expect(counts(report)).toEqual([3, 1, 0]);
    expect(report.failures).toEqual([{ name: 'B.Adds', message: 'Assert.Equal() Failure', file: '/p/B.cs', line: 9 }]);
  });

  test('Microsoft.Testing.Platform with two assemblies', () => {
    const report = readTests(`Test run summary: Passed!
  /p/A.dll (net10.0|x64) passed (210ms)
  /p/B.dll (net10.0|x64) passed (190ms)

  total: 6 (+1 retried)
  failed: 0
  succeeded: 5
  skipped: 1
  duration: 480ms`);
    expect(counts(report)).toEqual([5, 0, 1]);
  });

  test('Microsoft.Testing.Platform', () => {
    const report = readTests(`failed Adds (13ms)
  Assert.AreEqual failed.
  from /p/B.dll (net10.0|x64)
    at B.Adds() in /p/B.cs:6

Test run summary: Failed!
  total: 2
  failed: 1
  succeeded: 1
  skipped: 0`);
    expect(counts(report)).toEqual([1, 1, 0]);
    expect(report.failures).toEqual([{ name: 'Adds', message: 'Assert.AreEqual failed.', file: '/p/B.cs', line: 6 }]);
  });
});

test('node-tap 12, shortened: a failed assertion, and a file that crashes', () => {
  const report = readTests(`TAP version 13
# Subtest: test/a.test.js
    not ok 1 - should be equivalent
      ---
      found: 3
      wanted: 4
      ...
    1..1
not ok 1 - test/a.test.js # time=21.305ms
Error: Keyword is not a valid identifier
    at Object.<anonymous> (/project/index.js:6:5)
# Subtest: test/b.test.js
    1..0 # no tests found
not ok 2 - test/b.test.js # time=346.547ms
  ---
  exitCode: 1
  ...
1..2`);
  expect(report).toMatchObject({ failed: 1, partial: true });
  expect(report.failures).toMatchObject([
    { message: 'wanted: 4\nfound: 3' },
    { name: 'test/b.test.js', message: 'Error: Keyword is not a valid identifier', file: '/project/index.js', line: 6 },
  ]);
});

test("a compiler's warnings do not bury its error", () => {
  const output = `${'warning: unused import\n --> src/lib.rs:1:1\n'.repeat(40)}error[E0308]: mismatched types\n --> src/a.rs:2:1\n`;
  expect(readProblems(output)).toMatchObject({ count: 1, problems: [{ name: 'E0308' }] });
});

test("an excerpt leaves out passing tests and the runtime's frames, also behind a package's label", () => {
  const lines = ['a test: Error: gone', 'a test:     at load (node:internal/x:1:1)', 'b test: ok 1 adds', 'Failed'];
  expect(excerpt(lines.join('\n'))).toBe('a test: Error: gone\nFailed');
});
