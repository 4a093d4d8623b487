import { expect, test } from 'vitest';
import { FIXED, fix, SUITE, skip } from '../core/engine/project.js';
import { readText } from '../support/scratch.js';
import { gate, project } from './harness.js';

const mend = { write: { 'sum.js': FIXED, 'sum.test.js': SUITE } };
const once = { turns: 1 };

// A question, a quota and a denial have tests of their own.
test.each([
  ['turn-cap', { caps: once, turns: [{}, fix] }],
  ['stalled', { caps: { stall: 1 }, turns: [{}, fix] }],
  ['cost-cap', { turns: [{ costUsd: 5 }, fix] }],
  ['agent-error', { caps: once, turns: [{ exit: 1 }, fix] }],
  ['test-change', { caps: once, turns: [skip, mend] }],
  ['check-error', { turns: [fix], verdicts: ['Hm.', 'Hm.', 'PASS'] }],
  [
    'veto',
    { caps: once, turns: [fix, { write: { 'sum.js': `${FIXED}\n` } }], verdicts: ['FAIL No.', 'FAIL No.', 'PASS'] },
  ],
  ['passed', { turns: [fix] }],
])('`continue` after %s finishes the work, and notify hears of both runs', async (reason, loop) => {
  const { run, donewhen, endings, folder } = project(loop);
  const first = await run();
  expect(first.ending.reason).toBe(reason);
  const { events, exitCode } = await donewhen.json('continue');
  expect([exitCode, events[0].continues]).toEqual([0, first.ending.runId]);
  expect(readText(folder, 'sum.js')).toContain(FIXED);
  expect(endings().map((each) => each.reason)).toEqual([reason, 'passed']);
});

test.each(['cancelled', 'interrupted', 'time-cap'])('`continue` after %s finishes the work', async (reason) => {
  const it = project({
    turns: [{ shell: `${gate()}; echo '${FIXED}' > sum.js` }],
    caps: { time: reason === 'time-cap' ? '1s' : '5m' },
  });
  const runner = it.start();
  if (reason !== 'time-cap') await it.reaches();
  if (reason === 'cancelled') await it.donewhen('cancel');
  await (reason === 'interrupted' ? it.kill(runner) : runner.ended);
  it.open();
  const { ending } = await it.donewhen.json('continue', '--max-time', '5m');
  expect(ending.outcome).toBe('done');
  expect(it.endings().map((each) => each.reason)).toEqual([reason, 'passed']);
});

test('a note is still with the maker two runs later', async () => {
  const { run, donewhen, maker } = project({ caps: once });
  await run();
  await donewhen('continue', '--note', 'Use the plus sign.');
  await donewhen('continue');
  await donewhen('continue');
  expect(maker.prompts()[3]).toContain('Use the plus sign.');
});

test('a notify command that fails changes no verdict', async () => {
  expect((await project({ turns: [fix], notify: 'exit 9' }).run()).exitCode).toBe(0);
});
