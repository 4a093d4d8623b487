import { expect, test } from 'vitest';
import { isPidAlive } from '../../support/programs.js';
import { readText, scratchFolder } from '../../support/scratch.js';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { FIXED, failing, fix } from './project.js';

const spendsForEver = `node -e "let n = 0; setInterval(() => console.log(JSON.stringify({ costUsd: ++n })), 1000)"`;

test('a maker that keeps spending is stopped inside its turn, at the ceiling', async () => {
  const { ending, exitCode } = await scriptedLoop({ ...failing, agent: { command: spendsForEver } }).run();
  expect(exitCode).toBe(1);
  expect(ending).toMatchObject({ outcome: 'stopped', reason: 'cost-cap', turns: 1 });
  expect(ending.costUsd).toBeGreaterThanOrEqual(4);
  expect(ending.costUsd).toBeLessThanOrEqual(5);
});

test("each invocation is told the rest of one budget, with the checker's share set aside", async () => {
  const shell = 'echo $DONEWHEN_BUDGET_USD >> .git/budgets';
  const turns = [
    { costUsd: 1, shell },
    { ...fix, costUsd: 2, shell },
  ];
  const { run, folder } = scriptedLoop({
    ...failing,
    caps: { cost: 10 },
    turns,
    verdicts: [{ costUsd: 0.5, shell, say: 'PASS' }],
  });
  expect((await run()).ending).toMatchObject({ outcome: 'done', costUsd: 3.5, costBasis: 'reported' });
  expect(readText(folder, '.git/budgets').trim().split('\n').map(Number)).toEqual([9, 8, 7]);
});

test('a command is not given a turn that would cost more than is left', async () => {
  const { ending } = await scriptedLoop({ done: ['false'], caps: { cost: 1 }, turns: [{ costUsd: 0.4 }] }).run();
  expect(ending).toMatchObject({ reason: 'cost-cap', turns: 2, costUsd: 0.8 });
});

test.each([
  ['cost', { cost: 2 }, { ...fix, shell: spendsForEver }],
  ['time', { time: '6s' }, { ...fix, shell: 'sleep 100' }],
])('a pass wins when the %s cap cut its turn short', async (_, caps, turn) => {
  expect((await scriptedLoop({ ...failing, caps, turns: [turn] }).run()).ending).toMatchObject({
    outcome: 'done',
    turns: 1,
  });
});

test('a pass that there is no money left to review is not done', async () => {
  const { run, checker, folder } = scriptedLoop({
    ...failing,
    caps: { cost: 1 },
    turns: [{ ...fix, costUsd: 1.5 }],
    verdicts: ['PASS'],
  });
  expect((await run()).ending).toMatchObject({ outcome: 'stopped', reason: 'cost-cap' });
  expect(checker.prompts()).toEqual([]);
  expect(readText(folder, 'sum.js')).toBe(FIXED);
});

test.each([
  ['maker', (hang) => ({ agent: { command: hang }, done: ['false'] })],
  ['check', (hang) => ({ done: [hang] })],
])('the time cap ends a %s that hangs', async (_, loopWith) => {
  const notes = scratchFolder();
  const hang = `echo $$ > ${notes}/pid; exec sleep 1000`;
  const { ending } = await scriptedLoop({ ...loopWith(hang), caps: { time: '8s' } }).run();
  expect(ending).toMatchObject({ reason: 'time-cap' });
  expect(isPidAlive(readText(notes, 'pid'))).toBe(false);
});

test.each([['silence'], ['turnTime']])('the %s cap ends the turn and not the run', async (cap) => {
  const { ending } = await scriptedLoop({
    ...failing,
    caps: { [cap]: '3s' },
    turns: [{ shell: 'sleep 100' }, fix],
  }).run();
  expect(ending).toMatchObject({ outcome: 'done', turns: 2 });
});

test('a run says when its caps cannot fit its suite', async () => {
  const { donewhen } = scriptedLoop({ done: ['sleep 1; exit 1'], caps: { turns: 100, time: '1m', stall: 1 } });
  expect((await donewhen('run', 'loop')).stdout).toContain('100 turns cannot fit in 1m');
});
