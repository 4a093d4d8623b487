import { readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCoverageFile, readCoverageOutput } from '../../../src/core/readers/coverage.ts';
import { excerpt } from '../../../src/core/readers/excerpt.ts';
import { fingerprint } from '../../../src/core/readers/fingerprint.ts';
import { readProblems } from '../../../src/core/readers/problems.ts';
import { readResults } from '../../../src/core/readers/results.ts';
import { readTests } from '../../../src/core/readers/tests.ts';
import { counts, recorded, recordedSuite } from './printed.js';

const RECORDINGS = readdirSync(new URL('fixtures', import.meta.url), { recursive: true })
  .filter((file) => file.endsWith('.txt'))
  .sort()
  .map((file) => recorded(file.replace(/\.txt$/, '')));

/** Lines of the runners that the other tests run live, and so have no recording. */
const OPENERS = [
  ...['TAP version 13', '1..2', 'not ok 1', '  ---', '# Subtest: a', ' RUN  v4.0.0', 'FAIL a.js', '  ● a'],
  ...['  1 passing (1ms)', '  1 failing', '  ─', '  1 test passed', '. [100%]', 'Ran 1 test in 0.1s', 'OK'],
  ...['running 1 test', 'test a ... FAILED', '=== RUN   TestA', 'FAIL\ta\t0.1s', '', '<testsuite>', 'SF:a', '{'],
];
const LINES = [...new Set(RECORDINGS.join('\n').split('\n'))];
const anyLine = fc.oneof(fc.constantFrom(...LINES), fc.constantFrom(...OPENERS), fc.string());

const isGreen = (report) =>
  report && !report.problem && !report.unfinished && report.failed + report.failures.length === 0;

function readEveryWay(text) {
  for (const read of [readProblems, readResults, fingerprint, excerpt]) read(text);
  for (const read of [readCoverageFile, readCoverageOutput]) {
    const { percent = 0 } = read(text, 'lines');
    expect(percent >= 0 && percent <= 100).toBe(true);
  }
  const report = readTests(text);
  for (const count of report ? counts(report) : []) expect(Number.isInteger(count) && count >= 0).toBe(true);
}

test('no text crashes a reader, or gives a count that is not one', async () => {
  const text = fc.array(anyLine, { maxLength: 60, size: 'max' }).map((lines) => lines.join('\n'));
  await fc.assert(fc.property(text, readEveryWay), { seed: 1, numRuns: 500 });
});

// A pattern that backtracks over a whole line, or a reader that starts again at each line, takes minutes over these.
test('no long line or long repetition hangs a reader', () => {
  const everySign = RECORDINGS.map((text) => text.slice(-300)).join('\n');
  for (const filler of [' ', '1', '.', 'a:', '"', '[', '_ ', '\x1b[']) {
    readEveryWay([everySign, ...OPENERS.map((opener) => `${opener}${filler.repeat(100_000)}x`)].join('\n'));
  }
  readEveryWay(`${everySign}\n${`${OPENERS.join('\n')}\n`.repeat(1000)}`);
});

describe('a red run', () => {
  const tools = 'playwright deno jasmine uvu phpunit minitest ctest googletest gotestsum dotnet'.split(' ');
  const RED = [
    ...['bun', 'nextest', 'node-24', 'pytest-xdist', 'maven-failing'].map((name) => [name, recorded(name)]),
    ...tools.map((tool) => [tool, recordedSuite(tool).failing]),
  ];

  test.each(RED)('of %s, cut at any line, is never green', (_name, output) => {
    const lines = output.split('\n');
    const cuts = lines.map((_, index) => lines.slice(0, index + 1).join('\n'));
    expect(cuts.filter((cut) => isGreen(readTests(cut)))).toEqual([]);
  });

  test.each(tools)('of %s stays red wherever a test prints a green one, or its last lines', (tool) => {
    const { failing, passing } = recordedSuite(tool);
    const [red, green] = [failing, passing].map((output) => output.trimEnd().split('\n'));
    for (const logged of [green, green.slice(-3)]) {
      // No test can print between the runner's own last lines.
      const mixed = red.slice(0, -3).map((_, index) => red.toSpliced(index, 0, ...logged).join('\n'));
      expect(mixed.filter((output) => isGreen(readTests(output)))).toEqual([]);
    }
  });

  test('in a JUnit file is never green, wherever the file is cut or has a gap', () => {
    const xml = `<?xml version="1.0"?>
<testsuites><testsuite name="math" tests="2" failures="1"><testcase name="adds"/>
<testcase name="wrongly"><failure message="got &lt;3&gt;"><![CDATA[at a.js:1]]></failure></testcase></testsuite></testsuites>`;
    const damaged = [...xml].flatMap((_, at) => [xml.slice(0, at), xml.slice(0, at) + xml.slice(at + 9)]);
    expect(damaged.filter((text) => isGreen(readResults(text)))).toEqual([]);
  });
});
