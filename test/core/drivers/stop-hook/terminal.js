import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { vi } from 'vitest';
import { agentEnv, onboardClaude } from '../../../support/agents.js';
import { cliPath, donewhenIn, scratchEnv } from '../../../support/cli.js';
import { startModel } from '../../../support/model/server.js';
import { edit } from '../../../support/model/steps.js';
import { scratchFolder, scratchRepository } from '../../../support/scratch.js';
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

export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 60_000, interval: 100 });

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

/** A tmux server of its own, with one window that shows the program and then its exit code. */
function openTerminal(context, argv, { folder, env }) {
  const server = ['-u', '-f', '/dev/null', '-S', join(scratchFolder(), 'tmux')];
  const options = { cwd: folder, env, extendEnv: false };
  const tmux = async (...args) => (await execa('tmux', [...server, ...args], options)).stdout;
  const shell = ['sh', '-c', '"$@"; echo "exit code $?"; stty -a; read line', 'sh', ...argv];
  execaSync('tmux', [...server, 'new-session', '-d', '-x', '200', '-y', '100', ...shell], options);
  context.onTestFinished(() => tmux('kill-server'));

  const screen = () => tmux('capture-pane', '-p', '-J');
  const shows = (text) => eventually(async () => context.expect(await screen()).toContain(text));
  const press = (key) => tmux('send-keys', key);
  return {
    tmux,
    screen,
    shows,
    press,
    async say(text) {
      await tmux('send-keys', '-l', text);
      await shows(text);
      await press('Enter');
    },
  };
}
