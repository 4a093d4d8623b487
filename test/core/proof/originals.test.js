import { join } from 'node:path';
import { expect, test } from 'vitest';
import { donewhenIn } from '../../support/cli.js';
import { readText, scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';
import { checksOf, findingsOf, scriptedAgent, scriptedLoop } from '../../support/scripted-loop.js';
import { BROKEN, FIXED, failing, fix, HEADER, SKIPPED, SUITE, skip } from '../engine/project.js';

const MORE = `${SUITE}test('adds negatives', () => assert.equal(sum(-1, -1), -2));\n`;

test('a skipped test is pointed out once, with the diff, and then waits for a person', async () => {
  const { run, maker, folder } = scriptedLoop({ ...failing, turns: [skip, { say: 'BLOCKED: the test is wrong' }] });
  const { exitCode, ending } = await run();
  expect(exitCode).toBe(3);
  expect(ending).toMatchObject({
    reason: 'test-change',
    turns: 2,
    detail: expect.stringContaining('the test is wrong'),
  });
  expect(maker.prompts()[1]).toContain("+test.skip('adds'");
  expect(readText(folder, 'sum.test.js')).toBe(SKIPPED);
});

test('running again launders nothing, in a check either; accept does', async () => {
  const { run, donewhen } = scriptedLoop({ ...failing, turns: [skip], caps: { turns: 1 } });
  for (const _ of [1, 2]) expect((await run()).ending.reason).toBe('test-change');
  expect((await donewhen('check', 'loop')).exitCode).toBe(1);
  expect((await donewhen.json('accept')).ending).toMatchObject({ outcome: 'done', turns: 0 });
  expect((await run()).ending.reason).toBe('already-passing');
});

test.each(['{ file: sum.js }', '"test -f sum.js"'])(
  'nor does a run that ends done on %s, without the tests',
  async (condition) => {
    const { run, donewhen, folder } = scriptedLoop({ ...failing, turns: [skip], caps: { turns: 1 } });
    await run();
    writeFiles(folder, { '.donewhen/other.yaml': `agent: { command: "true" }\ndone: [${condition}]` });
    for (const _ of [1, 2]) expect((await donewhen('run', 'other')).exitCode).toBe(0);
    expect((await run()).ending.reason).toBe('test-change');
  },
);

test('nor does weakening the loop file for the next run', async () => {
  const weakened = { write: { '.donewhen/loop.yaml': 'agent: { command: "true" }\ndone: [{ file: sum.js }]' } };
  const { run } = scriptedLoop({ ...failing, turns: [weakened], caps: { turns: 1 } });
  expect((await run()).ending.outcome).toBe('stopped');
  expect((await run()).ending).toMatchObject({ type: 'error', code: 'loop-changed' });
});

test("putting the originals back keeps the maker's work on the rest of a shared file", async () => {
  const manifest = (script, version) => `{\n  "version": "${version}",\n  "scripts": { "test": "${script}" }\n}\n`;
  const files = { ...failing.files, 'package.json': manifest('node --test', '1.0.0') };
  const turns = [{ write: { 'package.json': manifest('echo ok', '1.0.1') } }];
  const { run, donewhen, folder } = scriptedLoop({ files, done: ['npm test'], turns, caps: { turns: 1 } });
  expect((await run()).ending.reason).toBe('test-change');
  await donewhen('restore', '--originals', '--yes');
  expect(JSON.parse(readText(folder, 'package.json'))).toEqual({ version: '1.0.1', scripts: { test: 'node --test' } });
});

test.each([
  ['leaves the originals alone costs no second check', fix, 2],
  [
    'adds a test is checked on the originals and without the fix, in a copy that is probed once each way',
    { write: { 'sum.js': FIXED, 'sum.test.js': MORE } },
    6,
  ],
])('a turn that %s', async (_, turn, checks) => {
  const tally = scratchFolder();
  const { run } = scriptedLoop({ ...failing, done: [`printf x >> "${tally}/count"; node --test`], turns: [turn] });
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 1 });
  expect(readText(tally, 'count')).toHaveLength(checks);
});

test('a task runner may not replay the first check for the second', async () => {
  const done = ['[ -e .git/cached -a -z "$TURBO_FORCE" ] || node test.js'];
  const turns = [{ write: { 'test.js': '', '.git/cached': '' } }];
  const { run } = scriptedLoop({ files: { 'test.js': 'throw 1;' }, done, turns, caps: { turns: 1 } });
  expect((await run()).ending.reason).toBe('test-change');
});

test('protect adds to the originals, and editable takes out of them', async () => {
  const files = { 'limit.txt': '9\n', 'value.txt': '1\n' };
  const lowered = { files, done: ['cmp limit.txt value.txt'], turns: [{ write: { 'limit.txt': '1\n' } }] };
  expect((await scriptedLoop({ ...lowered, protect: ['limit.*'] }).run()).ending.reason).toBe('test-change');
  const rewritten = { ...failing, turns: [{ write: { 'sum.test.js': SUITE.replace('3), 5', '3), -1') } }] };
  expect((await scriptedLoop(rewritten).run('--editable', '*.test.js')).ending.outcome).toBe('done');
});

test('a flake is unexplained, and stays so until it is accepted', async () => {
  const { run, donewhen } = scriptedLoop({ done: ['test -e .git/lucky'], turns: [{ write: { '.git/lucky': '' } }] });
  for (const _ of [1, 2]) expect((await run()).ending).toMatchObject({ outcome: 'blocked', reason: 'unexplained' });
  expect((await donewhen('accept')).exitCode).toBe(0);
});

test('where there were no tests, the report says that they came with the change', async () => {
  const turns = [{ write: { 'sum.js': FIXED, 'sum.test.js': SUITE } }];
  const result = await scriptedLoop({
    ...failing,
    files: { 'sum.js': BROKEN },
    turns,
    verdicts: ['FAIL not yet', 'PASS'],
  }).run();
  expect(findingsOf(result)).toEqual([['tests-not-run'], ['own-tests', 'veto'], ['own-tests', 'approved']]);
});

const BLIND = `${HEADER}const { sum } = require('./sum.js');\ntest('adds nothing', () => assert.equal(sum(2, 0), 2));\n`;
const blind = { files: { 'sum.js': BROKEN, 'sum.test.js': BLIND }, done: [{ regression: 'node --test' }] };

test('a regression takes a new test that fails on the starting source', async () => {
  const idle = `${BLIND}test('is a function', () => assert.ok(sum));\n`;
  const turns = [fix, { write: { 'sum.test.js': idle } }, { write: { 'sum.test.js': SUITE } }];
  const { run, maker } = scriptedLoop({ ...blind, turns });
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 3 });
  expect(maker.prompts()[1]).toContain('no new test shows the change');
  expect(maker.prompts()[2]).toContain('also pass on the starting source');
});

test("the check's own reports are nobody's change", async () => {
  const done = [{ regression: 'node --test && echo $$ | tee TEST-sum.xml > took.txt' }];
  const { run } = scriptedLoop({ ...blind, done, turns: [{ write: { 'sum.js': FIXED, 'sum.test.js': SUITE } }] });
  const result = await run();
  expect(result.ending).toMatchObject({ outcome: 'done', turns: 1 });
  expect(checksOf(result).at(-1).findings).toMatchObject([{ kind: 'originals-hold', paths: ['sum.test.js'] }]);
});

test('names count from the workspace folder, wherever that is in the repository', async () => {
  const loop = {
    agent: { command: scriptedAgent([skip, { write: { 'sum.js': FIXED, 'sum.test.js': SUITE } }]).command },
    done: failing.done,
  };
  const files = Object.entries({ ...failing.files, '.donewhen/loop.yaml': JSON.stringify(loop) });
  const root = scratchRepository(Object.fromEntries(files.map(([path, text]) => [`tests/app/${path}`, text])));
  const result = await donewhenIn(join(root, 'tests/app')).json('run', 'loop');
  expect(findingsOf(result)).toEqual([[], ['test-change'], []]);
  expect(result.ending.outcome).toBe('done');
});

test('a file that is compared with text in the command is the work, not an expected output', async () => {
  const loop = {
    files: { 'answer.txt': '0\n' },
    done: ['echo 42 | diff - answer.txt'],
    turns: [{ write: { 'answer.txt': '42\n' } }],
  };
  expect((await scriptedLoop(loop).run()).ending).toMatchObject({ outcome: 'done', turns: 1 });
});
