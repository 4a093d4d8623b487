import { describe, expect, test } from 'vitest';
import { readCoverageFile, readCoverageOutput } from '../../../src/core/readers/coverage.ts';
import { readResults } from '../../../src/core/readers/results.ts';
import { readTests } from '../../../src/core/readers/tests.ts';
import { needs } from '../../support/toolchains.js';
import { counts, messages, named, places, printerFor, recorded } from './printed.js';
import { cargoProject, goProject, pytestProject } from './projects.js';

describe('Python', () => {
  const print = printerFor(pytestProject);
  const pytest = (rest) => print(`python3 -m pytest -p no:cacheprovider ${rest}`);
  const FAILING = ['test_mixed.py::TestDeep::test_wrongly[a - b]', 'test_mixed.py::test_throws'];

  test.for(['--color=yes', '-q', '-qq', '-v --tb=short', '-rA -s'])('pytest %s', async (flags, context) => {
    needs(context, 'python');
    const report = readTests(await pytest(`${flags} test_mixed.py test_noisy.py`));
    expect(counts(report)).toEqual([3, 2, 2]);
    expect(report).toMatchObject({ runner: 'pytest', partial: false, namesPasses: /-v|-rA/.test(flags) });
    expect(report.unfinished).toBeUndefined();
    expect(named(report, 'failed')).toEqual(FAILING);
    expect(places(report.failures)).toEqual(['test_mixed.py:12', 'test_mixed.py:8']);
    expect(messages(report.failures)).toContain('assert 3 == 4');
  });

  test('pytest on several workers', () => {
    const report = readTests(recorded('pytest-xdist'));
    expect(counts(report)).toEqual([2, 2, 1]);
    expect(report.namesPasses).toBe(true);
    expect(named(report, 'failed')).toEqual(FAILING);
  });

  test.for([
    ['-s test_noisy.py', [1, 0, 1], { failures: [], partial: false }],
    ['-qq test_noisy.py', [1, 0, 1], { failures: [], partial: false }],
    ['-x test_mixed.py', [1, 1, 0], { partial: true }],
    ['-q -k alone test_mixed.py', [1, 0, 4], { partial: false }],
    ['-q -k nothing test_mixed.py', [0, 0, 5], { partial: false }],
    ['test_teardown.py', [0, 1, 0], { partial: false }],
    ['test_fakes.py', [0, 1, 0], { partial: false }],
    [
      '-q test_broken.py test_mixed.py',
      [0, 0, 0],
      { partial: true, cases: [], failures: [{ file: 'test_broken.py', line: 1 }] },
    ],
    ['test_exits.py', [0, 0, 0], { unfinished: 'pytest began, and printed no summary' }],
  ])('pytest %s', async ([flags, expected, rest], context) => {
    needs(context, 'python');
    const report = readTests(await pytest(flags));
    expect(counts(report)).toEqual(expected);
    expect(report).toMatchObject(rest);
    expect(report.unfinished).toBe(rest.unfinished);
  });

  test('two sessions in one output, and the JUnit file of one', async (context) => {
    needs(context, 'python');
    const [red, green] = [await pytest('--junitxml=junit.xml test_mixed.py'), await pytest('test_noisy.py')];
    expect(counts(readTests(`${red}\n${green}`))).toEqual([3, 2, 2]);
    expect(counts(readTests(`${green}\n${red}`))).toEqual([3, 2, 2]);
    const xml = await print('cat junit.xml');
    expect(counts(readResults(xml))).toEqual([2, 2, 1]);
    expect(places(readResults(xml).failures)).toEqual(['test_mixed.py:12', 'test_mixed.py:8']);
    expect(readResults(xml.slice(0, -40)).problem).toMatch(/truncated/);
  });

  test.for(['', '-v'])('unittest %s counts a test with two failing subtests once', async (flags, context) => {
    needs(context, 'python');
    const report = readTests(await print(`python3 -m unittest ${flags} unit_mixed`));
    expect(counts(report)).toEqual([2, 2, 1]);
    expect(named(report, 'failed')).toEqual(['unit_mixed.Math.test_throws', 'unit_mixed.Math.test_wrongly']);
    expect(report.namesPasses).toBe(flags === '-v');
    expect(places(report.failures)).toContain('unit_mixed.py:12');
    expect(messages(report.failures)).toContain('AssertionError: 3 != 4');
  });

  test('coverage.py', () => {
    expect(readCoverageOutput(recorded('coverage-py'), 'lines')).toEqual({ percent: 75, covered: 3, total: 4 });
    expect(readCoverageOutput(recorded('coverage-py'), 'branches').problem).toMatch(/`results`/);
  });
});

describe('Rust', () => {
  const print = printerFor(cargoProject);
  const failure = { file: 'src/lib.rs', line: 10, message: expect.stringContaining('left: 3\nright: 4') };

  test('cargo test', async (context) => {
    needs(context, 'rust');
    const output = await print('cargo test --no-fail-fast');
    const report = readTests(output);
    // Its own lines are on stderr, and may be read before or after those of the tests.
    const own = /^ +(?:Running|Doc-tests) .*\n/gm;
    const [targets, rest] = [output.match(own).join(''), output.replace(own, '')];
    for (const reordered of [targets + rest, `${rest}\n${targets}`]) expect(readTests(reordered)).toEqual(report);
    expect(counts(report)).toEqual([4, 1, 1]);
    expect(report).toMatchObject({ namesPasses: true, failures: [{ ...failure, name: 'sample > tests::wrongly' }] });
    expect(named(report, 'passed')).toContain('sample > src/lib.rs - add');

    expect(readTests(await print('cargo test -q --lib'))).toMatchObject({ passed: 3, failed: 1, failures: [failure] });
    expect(counts(readTests(await print('cargo test --lib -- --nocapture')))).toEqual([3, 1, 1]);
    expect(counts(readTests(await print('cargo test --lib adds')))).toEqual([1, 0, 4]);
    const quiet = readTests(await print('cargo test -q --lib adds'));
    expect([counts(quiet), quiet.unfinished]).toEqual([[1, 0, 4], undefined]);
    expect(readTests(await print('LEAVE=1 cargo test')).unfinished).toMatch(/5 tests/);

    const broken = readTests(await print('echo "#[test] fn x() { missing() }" >> src/lib.rs; cargo test'));
    expect(broken).toMatchObject({ partial: true, cases: [], failures: [{ file: 'src/lib.rs', line: 16 }] });
  });

  test('nextest', () => {
    expect(readTests(recorded('nextest'))).toMatchObject({ passed: 3, failed: 1, skipped: 1, failures: [failure] });
  });
});

describe('Go', () => {
  const print = printerFor({
    ...goProject,
    'noisy/noisy.go': 'package noisy\nvar one = used()\nfunc used() int { return 1 }\nfunc Unused() int { return 2 }\n',
  });

  test.for(['', '-v', '-json'])('go test %s', async (flag, context) => {
    needs(context, 'go');
    const report = readTests(await print(`go test -vet=off ${flag} ./mixed ./noisy ./bare ./broken ./panics`));
    expect(counts(report)).toEqual(flag ? [3, 3, 1] : [0, 3, 0]);
    expect(report).toMatchObject({ partial: true, namesPasses: flag !== '' });
    expect(named(report, 'failed')).toContain('example.com/sample/mixed > TestDeep/wrongly');
    expect(places(report.failures)).toEqual(['broken_test.go:3', 'mixed_test.go:6', 'panics_test.go:3']);
    expect(messages(report.failures)).toContain('got 3, want 4');
  });

  test('tells tests that were not counted from no tests', async (context) => {
    needs(context, 'go');
    const read = async (rest) => readTests(await print(`go test -vet=off ${rest}`));
    expect(await read('./noisy ./bare')).toMatchObject({ counted: false, failures: [] });
    expect(await read('-v ./noisy')).toMatchObject({ passed: 1, failed: 0, failures: [] });
    expect((await read('-run Nothing ./noisy ./bare')).counted).toBeUndefined();
    expect((await read('-v ./exits')).unfinished).toMatch(/TestLeaves/);
  });

  test('coverage, printed and filed', async (context) => {
    needs(context, 'go');
    expect(readCoverageOutput(await print('go test -vet=off -coverprofile=c.out ./noisy'), 'lines')).toEqual({
      percent: 50,
      counted: 'statements',
    });
    const filed = readCoverageFile(await print('cat c.out'), 'lines');
    expect(filed).toEqual({ percent: 50, covered: 1, total: 2, counted: 'statements' });
  });
});
