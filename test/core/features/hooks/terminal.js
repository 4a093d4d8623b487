import { vi } from 'vitest';
import { agentEnv, onboardClaude } from '../../../support/agents.js';
import { cliPath, donewhenIn, scratchEnv } from '../../../support/cli.js';
import { startModel } from '../../../support/model/server.js';
import { edit } from '../../../support/model/steps.js';
import { scratchFolder, scratchRepository } from '../../../support/scratch.js';
import { eventually, openTerminal } from '../../../support/terminal.js';
import { needs } from '../../../support/toolchains.js';

export const FIX = edit('sum.js', '  return a - b;', '  return a + b;');
export const TEST = "test('adds two numbers', () => assert.equal(sum(1, 2), 3));";
/** At these prices a scripted response costs $0.033. */
const PRICES = { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 };
const PROJECT = {
  'sum.js': 'exports.sum = (a, b) => {\n  return a - b;\n};\n',
  'sum.test.js': `const test = require('node:test');
const assert = require('node:assert');
const { sum } = require('./sum');
${TEST}
`,
};

/** `donewhen run --interactive` in a terminal, with the real Claude Code, a scripted model and a failing test. */
export async function interactiveRun(context, { maker, checker, files, agent, env: more, trusted = true, ...loop }) {
  needs(context, 'tmux');
  const model = await startModel({ maker, checker });
  const file = { agent: { use: 'claude', prices: PRICES, ...agent }, done: ['node --test'], ...loop };
  const folder = scratchRepository({
    ...PROJECT,
    ...files,
    '.donewhen/loop.yaml': JSON.stringify({ ...(!checker && { checker: 'off' }), ...file }),
  });
  const env = scratchEnv({ ...agentEnv(model, 'claude'), ...more });
  onboardClaude(env, trusted ? folder : scratchFolder());
  context.onTestFinished(model.close);

  const donewhen = donewhenIn(folder, env);
  const open = (...argv) => openTerminal(context, argv, donewhen);
  const latest = async () => JSON.parse((await donewhen('history', '--json')).stdout)[0];
  const asked = () => model.requests.filter(({ role }) => role === 'maker').map(({ text }) => text);
  return {
    ...open(process.execPath, cliPath, 'run', 'loop', '--interactive'),
    folder,
    env,
    donewhen,
    open,
    latest,
    ending: () => vi.waitUntil(async () => (await latest())?.outcome && latest(), { timeout: 60_000, interval: 200 }),
    asked,
    whenAsked: (times) => eventually(() => context.expect(asked().length).toBeGreaterThanOrEqual(times)),
  };
}
