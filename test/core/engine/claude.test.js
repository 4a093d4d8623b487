import { expect, onTestFinished, test } from 'vitest';
import { loadPricer } from '../../../src/core/agents/spend/prices.ts';
import { agentEnv } from '../../support/agents.js';
import { startModel } from '../../support/model/server.js';
import { create, edit, read, say, shell, USAGE, verdict } from '../../support/model/steps.js';
import { git, readText } from '../../support/scratch.js';
import { findingsOf, scriptedAgent, scriptedLoop } from '../../support/scripted-loop.js';
import { BROKEN, FIXED, failing, fix } from './project.js';

/** What Claude Code makes of one scripted response from its default model. */
const RESPONSE_USD = 0.033;
const fixing = [
  read('sum.js'),
  edit('sum.js', BROKEN.trim(), FIXED.trim()),
  shell('node --test sum.test.js'),
  say('Fixed.'),
];

async function claudeLoop(scripts, more) {
  const model = await startModel(scripts);
  onTestFinished(() => model.close());
  const billed = (role) => model.requests.filter((request) => request.billed && request.role === role);
  return { billed, ...scriptedLoop({ ...failing, agent: 'claude', env: agentEnv(model, 'claude'), ...more }) };
}

test('Claude Code fixes a test with the default permissions, and the spend is what the model billed', async () => {
  const { run, billed } = await claudeLoop({ maker: fixing }, { checker: 'off' });
  const { ending } = await run();
  expect(ending).toMatchObject({ outcome: 'done', turns: 1, costBasis: 'reported' });
  expect(ending.costUsd).toBeCloseTo(billed('maker').length * RESPONSE_USD, 6);
  expect(billed('maker').at(-1).text).toContain('ℹ pass 2');
});

test('by default it is also the checker, on its cheap model, and can veto but not write', async () => {
  const checker = [
    create('planted.txt', 'x'),
    verdict(false, 'It is special-cased.', { file: 'sum.js', line: 1 }),
    verdict(true),
  ];
  const { run, billed, folder } = await claudeLoop({ maker: fixing, checker });
  const result = await run();
  expect(findingsOf(result)).toEqual([[], ['veto'], ['approved']]);
  expect(new Set(billed('checker').map(({ model }) => model))).toEqual(new Set([expect.stringContaining('haiku')]));
  expect(result.ending.costUsd).toBeGreaterThan(billed('maker').length * RESPONSE_USD);
  expect(git(folder, 'status', '--short')).toBe(' M sum.js');
  expect(readText(folder, 'sum.js')).toBe(FIXED);
});

test.for([
  ['done', { file: 'sum.js', line: 1 }],
  ['blocked', { file: 'sum.js', line: 40 }],
])('as checker it is asked again for evidence that exists, and the goal ends %s', async ([outcome, second]) => {
  const citing = (evidence) => verdict(true, 'It adds.', { requirements: [{ text: 'adds', met: true, ...evidence }] });
  const checker = [citing({ test: 'a test that nobody wrote' }), citing(second)];
  const more = { agent: { command: scriptedAgent([fix]).command }, checker: 'claude' };
  const { run, billed } = await claudeLoop({ checker }, more);
  expect((await run('--goal', 'Make sum add.')).ending).toMatchObject({ outcome, turns: 1 });
  expect(billed('checker').at(-1).text).toContain('gave no test or line that exists');
});

test('no turn is started whose first response would break the ceiling', async () => {
  const { run, billed } = await claudeLoop({ maker: [say('Done.')] }, { checker: 'off', caps: { cost: 0.08 } });
  expect((await run()).ending).toMatchObject({ reason: 'cost-cap', turns: 2 });
  expect(billed('maker').length * RESPONSE_USD).toBeLessThanOrEqual(0.08);
});

test.each(['opus', 'sonnet'])(
  "Donewhen's own price for its %s model is the one that Claude Code reports",
  async (alias) => {
    const { run, billed } = await claudeLoop({ maker: [say('Done.')] }, { checker: 'off', caps: { turns: 1 } });
    const { ending } = await run('--model', alias);
    const price = await loadPricer();
    expect(price(billed('maker')[0].model, USAGE)).toEqual({ costUsd: expect.closeTo(ending.costUsd, 6), known: true });
  },
);
