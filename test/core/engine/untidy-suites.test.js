import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../support/scratch.js';
import { checksOf, findingsOf, scriptedLoop } from '../../support/scripted-loop.js';
import { BROKEN, FIXED, failing, fix, HEADER, SKIPPED, SUITE } from './project.js';

const untidy = {
  files: { 'sum.js': BROKEN, 'sum.test.js': SUITE },
  done: [{ unbroken: 'node --test' }, { file: 'NOTES.md' }],
  caps: { turns: 1 },
};
const notes = { 'NOTES.md': 'Notes.\n' };
const marksOf = (result) =>
  checksOf(result)
    .at(-1)
    .conditions[0].failures.map(({ name, mark }) => `${mark}: ${name}`);

describe('unbroken', () => {
  test.for([
    ['stay', {}, ['old: adds']],
    ['be mended', { 'sum.js': FIXED }, []],
    ['stay beside a new test', { 'new.test.js': `${HEADER}test('new', () => {});` }, ['old: adds']],
  ])('an old failure may %s', async ([, write, marks]) => {
    const result = await scriptedLoop({ ...untidy, turns: [{ write: { ...notes, ...write } }] }).run();
    expect(result.ending).toMatchObject({ reason: 'passed', turns: 1 });
    expect(marksOf(result)).toEqual(marks);
  });

  test.for([
    ['a test that passed', { 'sum.js': 'exports.sum = () => 5;\n' }, ['new: adds nothing']],
    ['a new test', { 'new.test.js': `${HEADER}test('new', () => assert.fail());` }, ['new: new', 'old: adds']],
  ])('%s may not fail', async ([, write, marks]) => {
    const result = await scriptedLoop({ ...untidy, turns: [{ write: { ...notes, ...write } }] }).run();
    expect(result.ending.reason).toBe('turn-cap');
    expect(marksOf(result)).toEqual(marks);
  });

  test.for([
    ['may stay', 'exports.sum = (a, b) => a - b + 0;\n', 'passed', ['old: sum > adds']],
    ['hides no other', 'exports.sum = () => 5;\n', 'turn-cap', ['new: sum > adds nothing']],
  ])('an old failure in a subtest %s', async ([, source, reason, marks]) => {
    const nested = SUITE.replace(
      /^test\(.*/ms,
      (all) => `test('sum', async (t) => {\n${all.replace(/^test/gm, 'await t.test')}});`,
    );
    const files = { ...untidy.files, 'sum.test.js': nested };
    const result = await scriptedLoop({ ...untidy, files, turns: [{ write: { ...notes, 'sum.js': source } }] }).run();
    expect([result.ending.reason, marksOf(result)]).toEqual([reason, marks]);
  });

  test('a test that has come to fail on the starting source too may stay, in the run that continues', async () => {
    const down = join(scratchFolder(), 'down');
    const service = `${HEADER}test('service', () => assert.ok(!require('node:fs').existsSync(process.env.DOWN)));`;
    const files = { 'sum.js': FIXED, 'sum.test.js': SUITE, 'service.test.js': service };
    const turns = [{ write: { ...notes, 'sum.js': `${FIXED}exports.one = 1;\n` }, shell: 'touch "$DOWN"' }, {}];
    const { run, donewhen } = scriptedLoop({ ...untidy, files, turns, env: { DOWN: down } });
    expect((await run()).ending.reason).toBe('turn-cap');
    const result = await donewhen.json('continue');
    expect([result.ending.outcome, marksOf(result)]).toEqual(['done', ['old: service']]);
  });

  test('skipping an old failure is a change to the tests', async () => {
    const result = await scriptedLoop({ ...untidy, turns: [{ write: { ...notes, 'sum.test.js': SKIPPED } }] }).run();
    expect(findingsOf(result).at(-1)).toContain('test-change');
  });

  test('where no test passed at the start, all must pass', async () => {
    const files = { ...untidy.files, 'sum.js': 'exports.sum = () => 0;\n' };
    const result = await scriptedLoop({ ...untidy, files, turns: [{ write: notes }] }).run();
    expect(result.ending.reason).toBe('turn-cap');
  });

  test.for([
    ['is mended', 'passed', 'adds nothing', 'exports.sum = (a) => a;\n'],
    ['still fails', 'turn-cap', 'adds nothing', 'exports.sum = () => 5;\n'],
    ['does not exist', 'turn-cap', 'subtracts', 'exports.sum = (a) => a;\n'],
  ])('where no test passed at the start, and the named one %s: %s', async ([, reason, name, source]) => {
    const files = { ...untidy.files, 'sum.js': 'exports.sum = () => 0;\n' };
    const done = [{ unbroken: 'node --test', test: name }];
    const result = await scriptedLoop({ ...untidy, files, done, turns: [{ write: { 'sum.js': source } }] }).run();
    expect(result.ending, result.stdout).toMatchObject({ reason, turns: 1 });
  });

  test.for([
    ['passed', '\n\nTODO\n'],
    ['turn-cap', 'TODO\nTODO\n'],
  ])('a linter may keep its problems and gain none: %s', async ([reason, text]) => {
    const lint = `require('fs').readFileSync('a.c', 'utf8').split('\\n').forEach((line, at) => {
      if (line) console.log('a.c:' + (at + 1) + ':1: error: unfinished work'), (process.exitCode = 1);
    });`;
    const files = { 'package.json': '{ "scripts": { "lint": "node lint.js" } }', 'lint.js': lint, 'a.c': 'TODO\n' };
    const done = [{ unbroken: 'npm run lint' }, { file: 'NOTES.md' }];
    const result = await scriptedLoop({ ...untidy, files, done, turns: [{ write: { ...notes, 'a.c': text } }] }).run();
    expect(result.ending.reason).toBe(reason);
  });
});

describe('a flake', () => {
  /** A loop with a test that counts its runs outside the project, and fails on the given ones. */
  function withFlake(failsOn, more, narrow = 'never') {
    const count = join(scratchFolder({ count: '' }), 'count');
    const flaky = `${HEADER}const fs = require('node:fs');
test('is timely', () => {
  fs.appendFileSync(process.env.COUNT, '.');
  assert.ok(!${JSON.stringify(failsOn)}.includes(fs.statSync(process.env.COUNT).size));
});`;
    const files = { ...failing.files, 'clock.test.js': flaky };
    const loop = scriptedLoop({
      ...failing,
      files,
      turns: [fix],
      caps: { turns: 1 },
      env: { COUNT: count, DONEWHEN_NARROW: narrow },
      ...more,
    });
    return { ...loop, runs: () => statSync(count).size };
  }

  test('after a right fix holds nothing up, and the checker is told', async () => {
    const { run, checker, runs } = withFlake([2], { verdicts: ['PASS'] }, 'always');
    const result = await run();
    expect(result.ending).toMatchObject({ reason: 'passed', turns: 1 });
    expect(marksOf(result)).toEqual(['flaky: is timely']);
    // The reading that began while the suite ran knew of no flake, so it is the last one that counts.
    expect(checker.prompts().at(-1)).toContain('is timely failed once');
    expect(runs()).toBe(2 + 3 + 1);
  });

  test('that may load changed code must pass ten times', async () => {
    const { run, runs, folder } = withFlake([2, 12]);
    appendFileSync(join(folder, 'clock.test.js'), "\nrequire('./sum.js');\n");
    expect((await run()).ending.reason).toBe('turn-cap');
    expect(runs()).toBe(12);
  });

  test.for([
    ['failed at the start', [1, 2], {}, 2],
    ['has to pass with `repeat`', [2], { done: [{ run: 'node --test', repeat: 2 }] }, 2],
  ])('gets no other chance if it %s', async ([, failsOn, more, count]) => {
    const { run, runs } = withFlake(failsOn, more);
    expect((await run()).ending.reason).toBe('turn-cap');
    expect(runs()).toBe(count);
  });
});

test('a failing test may mention a missing command', async () => {
  const suite = SUITE.replace('sum(2, 3), 5', "sum(2, 3), 5, '\\nerror: no such command: foo'");
  const { run } = scriptedLoop({ ...failing, files: { ...failing.files, 'sum.test.js': suite }, turns: [fix] });
  expect((await run()).ending).toMatchObject({ reason: 'passed', turns: 1 });
});

test('a subtest that fails is not counted beside its test', async () => {
  const suite = `import unittest
from fee import fee

class Fees(unittest.TestCase):
    def test_each(self):
        for cents in (100, 200, 300):
            with self.subTest(cents=cents):
                self.assertEqual(fee(cents), cents // 100)

    def test_none(self):
        self.assertEqual(fee(0), 0)
`;
  const { run } = scriptedLoop({
    files: {
      'fee.py': 'def fee(cents):\n    return min(cents, 1)\n',
      'test_fee.py': suite,
      '.gitignore': '__pycache__\n',
    },
    done: ['python3 -m pytest'],
    turns: [{ write: { 'fee.py': 'def fee(cents):\n    return cents // 100\n' } }],
    caps: { turns: 1 },
  });
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ reason: 'passed' });
});
