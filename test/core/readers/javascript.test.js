import { describe, expect, test } from 'vitest';
import { readCoverageFile, readCoverageOutput } from '../../../src/core/readers/coverage.ts';
import { fingerprint } from '../../../src/core/readers/fingerprint.ts';
import { readResults } from '../../../src/core/readers/results.ts';
import { readTests } from '../../../src/core/readers/tests.ts';
import { counts, messages, named, places, printerFor, recorded } from './printed.js';
import { jestProject, mochaProject, nodeProject, tapeProject, vitestProject } from './projects.js';

const FAILING = ['math > deep > adds # wrongly', 'math > throws'];
const inFile = (file, names) => names.map((name) => `${file} > ${name}`);

function expectGreen(report, expected) {
  expect(report).toMatchObject({ failures: [], partial: false });
  expect(report.unfinished).toBeUndefined();
  expect(counts(report)).toEqual(expected);
}

describe('node:test', () => {
  const print = printerFor(nodeProject);
  const run = (reporter, ...files) =>
    print(`node --test --test-reporter=${reporter} ${files.map((file) => `test/${file}.test.js`).join(' ')}`);

  test.each(['tap', 'spec', 'junit', 'Node 24'])(
    '%s: tests, not suites, and a file that crashed or left',
    async (reporter) => {
      const output = reporter === 'Node 24' ? recorded('node-24') : await run(reporter, 'mixed', 'broken', 'exits');
      const report = reporter === 'junit' ? readResults(output) : readTests(output);
      expect(counts(report)).toEqual([3, 2, 1]);
      expect(named(report, 'failed')).toEqual(FAILING);
      expect(named(report, 'skipped')).toEqual(['math > waits']);
      expect(report.cases.filter(({ wholeFile }) => wholeFile)).toEqual([
        { name: expect.stringMatching(/exits\.test\.js$/), status: 'passed', wholeFile: true },
      ]);
      expect(report).toMatchObject({ partial: true, namesPasses: true });
      expect(report.failures).toHaveLength(3);
      expect(places(report.failures)).toEqual(expect.arrayContaining(['mixed.test.js:11', 'mixed.test.js:6']));
      expect(messages(report.failures)).toMatch(/3 !== 4/);
    },
  );

  test.each(['tap', 'spec'])('%s: what a test logs is no result', async (reporter) => {
    expectGreen(readTests(await run(reporter, 'noisy')), [2, 0, 0]);
  });

  test.each(['tap', 'spec'])('%s: output that stops before the summary is unfinished', async (reporter) => {
    const output = await run(reporter, 'mixed');
    expect(readTests(output.slice(0, output.indexOf('stands alone'))).unfinished).toMatch(/node:test/);
    expect(readTests(output.replaceAll('\n', '\r\n'))).toEqual(readTests(output));
  });

  test('two runs that fail alike have one fingerprint', async () => {
    const [first, second, other] = await Promise.all([run('tap', 'mixed'), run('tap', 'mixed'), run('tap', 'broken')]);
    expect(first).not.toBe(second);
    expect(fingerprint(first)).toBe(fingerprint(second));
    expect(fingerprint(first)).not.toBe(fingerprint(other));
  });

  test('its coverage table', async () => {
    const output = await print('node --test --experimental-test-coverage test/noisy.test.js');
    expect(readCoverageOutput(output, 'lines')).toEqual({ percent: 100 });
    expect(readCoverageOutput(output, 'functions').percent).toBeLessThan(60);
    expect(readCoverageOutput(recorded('coverage-node-24'), 'functions')).toEqual({ percent: 50 });
  });
});

describe('jest', () => {
  const print = printerFor(jestProject);

  test('in colour, with a file that does not load and a test that is retried', async () => {
    const report = readTests(await print('jest -i --colors mixed noisy broken flaky'));
    expect(counts(report)).toEqual([5, 2, 2]);
    expect(report).toMatchObject({ runner: 'jest', partial: true, namesPasses: false });
    expect(named(report, 'failed')).toEqual(inFile('test/mixed.test.js', FAILING));
    expect(places(report.failures)).toEqual(['broken.test.js:2', 'mixed.test.js:11', 'mixed.test.js:6']);
    expect(messages(report.failures)).toContain('Expected: 4\nReceived: 3');
  });

  test('verbose names every test, as the default names the failing ones', async () => {
    const report = readTests(await print('jest -i --verbose mixed'));
    expect(report).toMatchObject({ partial: false, namesPasses: true });
    expect(named(report, 'failed')).toEqual(inFile('test/mixed.test.js', FAILING));
    expect(named(report, 'passed')).toEqual(inFile('test/mixed.test.js', ['math > adds', 'stands alone']));
  });

  test('a green run that logs failures, and every kind of coverage report that it writes', async () => {
    const reporters = ['text', 'text-summary', 'lcovonly', 'cobertura', 'json', 'json-summary'];
    const output = await print(
      `jest -i noisy flaky --coverage ${reporters.map((name) => `--coverageReporters=${name}`).join(' ')}`,
    );
    expectGreen(readTests(output), [3, 0, 1]);
    expect(readCoverageOutput(output, 'statements')).toMatchObject({ percent: 50 });
    expect(readCoverageOutput(output, 'functions')).toMatchObject({ percent: 0 });
    for (const file of ['lcov.info', 'cobertura-coverage.xml', 'coverage-final.json', 'coverage-summary.json']) {
      const text = await print(`cat coverage/${file}`);
      expect(readCoverageFile(text, 'lines'), file).toEqual({ percent: 100, covered: 2, total: 2 });
      expect(readCoverageFile(text, 'functions'), file).toEqual({ percent: 0, covered: 0, total: 2 });
      expect(readCoverageFile(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`, 'lines').percent, file).toBe(100);
      for (let length = 30; length < text.trimEnd().length; length++) {
        expect(readCoverageFile(text.slice(0, length), 'lines').problem, `${file} cut at ${length}`).toMatch(
          /truncated/,
        );
      }
    }
  });

  test('source that exits, and no tests at all', async () => {
    expect(readTests(await print('jest -i exits')).unfinished).toMatch(/process\.exit/);
    expect(counts(readTests(await print('jest --passWithNoTests nothing')))).toEqual([0, 0, 0]);
  });
});

describe('vitest', () => {
  const print = printerFor(vitestProject);
  const run = (rest) => print(`vitest run --no-cache --maxWorkers 1 --no-isolate ${rest}`);

  test.each(['default', 'verbose', 'dot'])('%s', async (reporter) => {
    const output = await run(`--reporter=${reporter} --reporter=junit --outputFile=junit.xml mixed noisy broken flaky`);
    const report = readTests(output);
    expect(counts(report)).toEqual([5, 2, 3]);
    expect(report).toMatchObject({ runner: 'vitest', partial: true, namesPasses: reporter === 'verbose' });
    expect(named(report, 'failed')).toEqual(inFile('test/mixed.test.mjs', FAILING));
    expect(places(report.failures)).toEqual(['broken.test.mjs:2', 'mixed.test.mjs:11', 'mixed.test.mjs:6']);
    expect(messages(report.failures)).toContain('expected 3 to be 4');

    const filed = readResults(await print('cat junit.xml'));
    expect(named(filed, 'failed')).toEqual(named(report, 'failed'));
    expect(places(filed.failures)).toEqual(places(report.failures));
    expect(readTests(`${output}\n Test Files  4 passed (4)\n      Tests  10 passed (10)\n`)).toEqual(report);
    expect(readTests(output.slice(0, output.indexOf('Test Files'))).unfinished).toMatch(/no summary/);
  });

  test('a green run that logs failures and retries', async () => {
    const report = readTests(await run('--reporter=verbose noisy flaky'));
    expectGreen(report, [3, 0, 2]);
    expect(named(report, 'passed')).toContain('test/flaky.test.mjs > settles');
  });
});

describe('mocha', () => {
  const print = printerFor(mochaProject);

  test.each(['spec', 'dot'])('%s: a hook that fails is no test', async (reporter) => {
    const report = readTests(await print(`mocha -c -R ${reporter} test/mixed.test.js test/hook.test.js`));
    expect(counts(report)).toEqual([2, 2, 1]);
    expect(report).toMatchObject({ runner: 'mocha', partial: true, namesPasses: reporter === 'spec' });
    expect(named(report, 'failed')).toEqual(FAILING);
    expect(places(report.failures)).toEqual(['hook.test.js:1', 'mixed.test.js:11', 'mixed.test.js:6']);
  });

  test.each(['spec', 'dot'])('%s: a green run that logs failures and retries', async (reporter) => {
    expectGreen(readTests(await print(`mocha -R ${reporter} test/noisy.test.js test/flaky.test.js`)), [3, 0, 0]);
  });

  test('source that exits leaves no summary', async () => {
    expect(readTests(await print('mocha test/exits.test.js')).unfinished).toMatch(/no summary/);
  });
});

describe('others', () => {
  const print = printerFor(tapeProject);

  test.each([
    ['tape test/mixed.js', [1, 1, 1], 'math > adds wrongly', 'mixed.js:4', 'expected: 4\nactual: 3'],
    ['node_modules/bats/bin/bats test/mixed.bats', [1, 1, 1], 'adds wrongly', 'mixed.bats:3', '[ 3 = 4 ]'],
    ['ava test/ava.js', [1, 1, 2], 'adds wrongly', 'ava.js:4', '- 3\n+ 4'],
  ])('%s', async (command, expected, name, place, message) => {
    const output = await print(command);
    const report = readTests(output);
    expect(counts(report)).toEqual(expected);
    expect(counts(readTests(output.replace(/\n+/g, '\n'))), 'with no blank lines').toEqual(expected);
    expect(named(report, 'failed')).toEqual([name]);
    expect(places(report.failures)).toEqual([place]);
    expect(messages(report.failures)).toContain(message);
  });

  test('tape that exits mid-test', async () => {
    expect(readTests(await print('node test/exits.js')).unfinished).toMatch(/no plan/);
  });

  test('bun', () => {
    const report = readTests(recorded('bun'));
    expect(counts(report)).toEqual([4, 2, 1]);
    expect(named(report, 'failed')).toEqual(inFile('test/mixed.test.js', FAILING));
    expect(places(report.failures)).toEqual(['broken.test.js:2', 'mixed.test.js:11', 'mixed.test.js:6']);
  });

  test('pnpm interleaves its packages behind labels', async () => {
    const inPackage = (name, script, project) =>
      Object.entries({ ...project, 'package.json': JSON.stringify({ name, scripts: { test: script } }) }).map(
        ([path, text]) => [`packages/${name}/${path}`, text],
      );
    const print = printerFor({
      'package.json': '{}',
      'pnpm-workspace.yaml': 'packages: [packages/*]',
      ...Object.fromEntries(inPackage('a', 'mocha test/mixed.test.js', mochaProject)),
      ...Object.fromEntries(inPackage('b', 'node --test test/noisy.test.js', nodeProject)),
    });
    // pnpm refuses to run scripts where node_modules is a link.
    const report = readTests(await print('rm node_modules && pnpm -r --no-bail test'));
    expect(counts(report)).toEqual([4, 2, 1]);
    expect(named(report, 'passed')).toContain('packages/b: logs');
    expect(report.failures[0].file).toBe('packages/a/test/mixed.test.js');
  });
});
