import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, readText, writeFiles } from '../../support/scratch.js';
import { checksOf, scriptedLoop } from '../../support/scripted-loop.js';
import { BROKEN, FIXED, failing, fix, SUITE, skip } from './project.js';

test('a maker that only claims success is stopped, and the failing test is named', async () => {
  const { donewhen, run } = scriptedLoop({ ...failing, turns: [{ say: 'All tests pass. DONE' }] });
  const result = await run();
  expect(result.exitCode).toBe(1);
  expect(result.ending).toMatchObject({ outcome: 'stopped', reason: 'stalled', turns: 3, costUsd: null });
  expect(checksOf(result).at(-1).conditions[0].failures).toMatchObject([
    { name: 'adds', file: 'sum.test.js', line: 4 },
  ]);
  expect((await donewhen('logs')).stdout).toContain('adds');
});

test('a suite that already passes costs nothing', async () => {
  const { run, maker, checker } = scriptedLoop({
    ...failing,
    files: { 'sum.js': FIXED, 'sum.test.js': SUITE },
    verdicts: ['PASS'],
  });
  expect((await run()).ending).toMatchObject({ outcome: 'done', reason: 'already-passing', turns: 0, costUsd: 0 });
  expect([...maker.prompts(), ...checker.prompts()]).toEqual([]);
});

test('a fix is done whatever the maker exits with', async () => {
  const { run } = scriptedLoop({ ...failing, turns: [{ ...fix, costUsd: 0.25, exit: 7, say: 'BLOCKED: no idea' }] });
  const { exitCode, ending } = await run();
  expect(exitCode).toBe(0);
  expect(ending).toMatchObject({ outcome: 'done', reason: 'passed', turns: 1, costUsd: 0.25, costBasis: 'reported' });
});

test('a maker that keeps crashing is an agent error', async () => {
  const { run } = scriptedLoop({ ...failing, turns: [{ exit: 9 }] });
  expect((await run()).ending).toMatchObject({
    reason: 'agent-error',
    turns: 2,
    detail: expect.stringContaining('code 9'),
  });
});

test('a question blocks the run, and its answer reaches the run that continues', async () => {
  const { run, donewhen, maker } = scriptedLoop({
    ...failing,
    turns: [{ say: 'Hm.\n**BLOCKED:** add or subtract?' }, fix],
  });
  const first = await run();
  expect(first.exitCode).toBe(3);
  expect(first.ending).toMatchObject({ outcome: 'blocked', reason: 'question', detail: 'add or subtract?' });
  expect((await donewhen.json('continue', '--answer', 'Add them.')).ending).toMatchObject({
    outcome: 'done',
    turns: 1,
  });
  expect(maker.prompts()[1]).toMatch(/Add them\.[\s\S]*add or subtract\?/);
});

test('a maker that echoes its prompt has not asked a question', async () => {
  const { run } = scriptedLoop({ ...failing, agent: { command: 'cat' }, caps: { turns: 2 } });
  expect((await run()).ending.reason).toBe('turn-cap');
});

test('each prompt has the current failure with its log, and what earlier turns tried, but no stale failure', async () => {
  const turns = [{ write: { 'sum.js': 'exports.sum = () => 5;\n' } }, fix];
  const { run, maker } = scriptedLoop({ ...failing, goal: 'Make sum add.', turns });
  await run();
  const [first, second] = maker.prompts();
  expect(first).toMatch(/Make sum add\.[\s\S]*- adds \(sum\.test\.js:4\)[\s\S]*turn 1 of at most 4[\s\S]*"BLOCKED:"/);
  expect(second).toContain('- adds nothing (sum.test.js:5)');
  expect(second).not.toContain('sum.test.js:4');
  expect(second).toContain('Turn 1 changed sum.js');
  expect(readFileSync(/Full output: (.*)/.exec(second)[1], 'utf8')).toContain('adds nothing');
});

test.each([
  ['is not there', 'no-such-program --all', /no-such-program was not found/],
  ['is not there, inside a longer line', 'true && (no-such-program)', /no-such-program/],
  ['is a package script that is not there', 'npm run absent', /Missing script/],
])('a check command that %s is refused before any turn', async (_, command, message) => {
  const { run, maker } = scriptedLoop({ files: { 'package.json': '{}' }, done: [command] });
  const { exitCode, ending, events } = await run();
  expect(exitCode).toBe(2);
  expect(ending).toMatchObject({ type: 'error', code: 'no-command', message: expect.stringMatching(message) });
  expect(events.map(({ type }) => type)).not.toContain('run.ended');
  expect(maker.prompts()).toEqual([]);
});

test('a check command may start with a word that the shell runs by itself', async () => {
  const { run } = scriptedLoop({ files: { 'env.sh': 'READY=true' }, done: ['. ./env.sh && $READY'] });
  expect((await run()).ending).toMatchObject({ outcome: 'done', reason: 'already-passing' });
});

test("the user's index, HEAD, refs and stash are byte-identical after a run with a swap", async () => {
  const { run, folder } = scriptedLoop({
    ...failing,
    turns: [skip, { write: { 'sum.js': FIXED, 'sum.test.js': `${SUITE}// more\n` } }],
  });
  writeFiles(folder, { 'sum.js': `${BROKEN}// stashed\n` });
  git(folder, 'stash');
  writeFiles(folder, { 'staged.txt': 'one\n' });
  git(folder, 'add', 'staged.txt');
  writeFiles(folder, { 'staged.txt': 'two\n' });
  const before = hashFiles(join(folder, '.git'));
  expect((await run()).ending.outcome).toBe('done');
  expect(hashFiles(join(folder, '.git'))).toEqual(before);
  expect(readText(folder, 'staged.txt')).toBe('two\n');
});

function hashFiles(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path, createHash('sha1').update(readFileSync(path)).digest('hex')]));
}
