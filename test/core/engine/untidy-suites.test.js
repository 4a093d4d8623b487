import { describe, expect, test } from 'vitest';
import { checksOf, findingsOf, scriptedLoop } from '../../support/scripted-loop.js';
import { BROKEN, FIXED, HEADER, SKIPPED, SUITE } from './project.js';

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
