import { execFileSync } from 'node:child_process';
import { resolveAgent } from '../../../src/core/agents/agents.ts';
import { invokeAgent } from '../../../src/core/agents/invoke.ts';
import { localSupervisor } from '../../../src/core/process/supervisor.ts';
import { agentEnv } from '../../support/agents.js';
import { scratchEnv } from '../../support/cli.js';
import { startModel } from '../../support/model/server.js';
import { scratchFolder, scratchRepository } from '../../support/scratch.js';

export const BUG = 'exports.sum = (a, b) => a - b;';
export const FIX = 'exports.sum = (a, b) => a + b;';

export const LIMITS = { costUsd: 5, tokens: null, steps: null, timeMs: null, silenceMs: 100_000 };

const PROJECT = {
  'sum.js': `${BUG}\n`,
  'test.js': "console.log('the sum is ' + require('./sum.js').sum(1, 2));\n",
};

/** Invokes an agent, and adds to its result all that it told the callbacks. */
export async function invoke(spec, { limits = {}, env = scratchEnv(), cwd = scratchFolder(), ...overrides } = {}) {
  const heard = { activity: [], spends: [], notices: [] };
  const result = await invokeAgent(await resolveAgent(spec, env), {
    role: 'maker',
    prompt: 'Make the test pass.',
    cwd,
    root: cwd,
    env,
    turn: 1,
    args: [],
    permissions: 'least',
    allow: ['node test.js'],
    readable: [],
    scratch: scratchFolder(),
    // The same object, so that a test can tighten a limit once a slow agent has started.
    limits: Object.assign(limits, { ...LIMITS, ...limits }),
    signal: new AbortController().signal,
    supervisor: localSupervisor(),
    onActivity: (activity) => heard.activity.push(activity),
    onSpend: (spend) => heard.spends.push(spend),
    onNotice: (text) => heard.notices.push(text),
    ...overrides,
  });
  return { ...result, ...heard, cwd };
}

/** A real CLI, a scripted model and a project with one bug. */
export async function scripted(name, script, files = {}, spec = { use: name }) {
  const model = await startModel(script);
  const cwd = scratchRepository({ ...PROJECT, ...files });
  const env = scratchEnv(agentEnv(model, name));
  return {
    cwd,
    env,
    requests: model.requests,
    billed: () => model.requests.filter((request) => request.billed).length,
    invoke: (overrides) => invoke(spec, { env, cwd, ...overrides }),
  };
}

/** The processes that have `word` on their command line. Pids would not do: a sandbox has its own. */
export function processesWith(word) {
  const listing = execFileSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8', maxBuffer: Infinity });
  return listing.split('\n').filter((line) => line.includes(word));
}
