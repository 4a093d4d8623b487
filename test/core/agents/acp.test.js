import { randomUUID } from 'node:crypto';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { isPermitted } from '../../../src/core/agents/acp/permissions.ts';
import { setUpAcpAgents, setUpAgents } from '../../support/agents.js';
import { donewhenIn } from '../../support/cli.js';
import { edit, fail, hang, read, say, shell } from '../../support/model/steps.js';
import { git, readText, scratchFolder, scratchRepository } from '../../support/scratch.js';
import { ACP_EXPECTATIONS } from './expectations.js';
import { BUG, FIX, invoke, processesWith, scripted } from './harness.js';

const WAITER = "require('node:fs').writeFileSync('started', ''); setTimeout(() => {}, 300_000);";

beforeAll(() => void [setUpAgents(), setUpAcpAgents()]);

/** `steps` is given the project's folder, since some agents take only full paths. */
async function scriptedAcp({ name, acp }, steps, files) {
  const maker = [];
  const agent = await scripted(name, { maker }, files, { acp });
  maker.push(...steps(agent.cwd));
  return agent;
}

const fixing = (cwd) => [read(join(cwd, 'sum.js')), edit(join(cwd, 'sum.js'), BUG, FIX)];

describe.each(ACP_EXPECTATIONS)('$title', (expected) => {
  test('fixes the bug, carries on after a denial, and has its spend counted', async () => {
    const logs = scratchFolder({ 'check.log': 'the full log' });
    const commit = 'git commit -am "Fix it"';
    const more = [shell('node test.js | tail -n 5'), read(join(logs, 'check.log')), shell(commit), say('Fixed it.')];
    const agent = await scriptedAcp(expected, (cwd) => [...fixing(cwd), ...more]);
    const result = await agent.invoke({ readable: [logs] });

    expect([result.cut, result.fault, result.denied]).toEqual([undefined, undefined, [commit]]);
    expect(readText(agent.cwd, 'sum.js')).toBe(`${FIX}\n`);
    expect(git(agent.cwd, 'log', '--format=%s')).toBe('Start');
    expect(agent.requests.at(-1).text).toContain('the sum is 3');
    expect(agent.requests.at(-1).text.includes('the full log')).toBe(expected.readsLogs === true);
    expect(result.activity.slice(0, 3).map(({ text }) => text)).toEqual([
      'sum.js',
      'sum.js',
      'node test.js | tail -n 5',
    ]);
    expect(result.message).toBe('Fixed it.');

    const responses = agent.requests.filter(({ role }) => role === 'maker').length;
    expect(result.spend).toEqual({
      costUsd: expect.closeTo(responses * expected.usd, 6),
      costBasis: expected.basis,
      tokens: expected.tokens ? responses * expected.tokens : null,
    });
  });

  test('leaves nothing running when it is cancelled', async () => {
    const word = randomUUID();
    const agent = await scriptedAcp(expected, () => [shell(`node wait.js ${word}`), hang()], { 'wait.js': WAITER });
    const cancel = new AbortController();
    const running = agent.invoke({ allow: ['node wait.js'], signal: cancel.signal });
    await vi.waitUntil(() => existsSync(join(agent.cwd, 'started')), { timeout: 100_000 });
    expect(processesWith(word)).not.toEqual([]);
    cancel.abort();
    const result = await running;
    expect([result.cut, result.fault, processesWith(word)]).toEqual(['stop', undefined, []]);
  });

  test('ends on a bad key, and says how to log in', async () => {
    const { fault, spend } = await (await scriptedAcp(expected, () => [fail(401)])).invoke();
    expect([fault, spend.costUsd]).toEqual([{ kind: 'auth', message: expect.stringContaining('log in') }, 0]);
  });

  test('is stopped by the cost cap', async () => {
    // The estimate takes tool calls that are less than a second apart for one response.
    const steps = [1, 2, 3, 4].map((turn) => ({
      ...shell(`node test.js ${turn}`),
      delayMs: expected.isLive ? 0 : 1100,
    }));
    const agent = await scriptedAcp(expected, () => [...steps, hang()]);
    const costUsd = (4.5 * 21_500) / 1e6;
    const result = await agent.invoke({ prices: { input: 1, output: 1 }, limits: { costUsd } });
    expect(result.cut).toBe('cost');
    if (expected.isLive) expect(result.spend.costUsd).toBeCloseTo((4 * 21_500) / 1e6, 6);
  });
});

test('a run with a short name ends done, and says at its start which caps hold', async () => {
  const files = { 'test.js': "process.exitCode = require('./sum.js').sum(1, 2) === 3 ? 0 : 1;" };
  const { cwd, env } = await scriptedAcp({ name: 'qwen' }, (folder) => [...fixing(folder), say('Fixed.')], files);
  const { exitCode, stdout, stderr } = await donewhenIn(cwd, env)('run', '--agent', 'qwen', '--until', 'node test.js');
  expect(stdout).toMatch(/qwen --acp.*permissions: project.*every cap holds.*Turn 1/s);
  expect([exitCode, stderr]).toEqual([0, '']);
});

test.each([
  ['echo Usage: tool', 'without an answer'],
  ['sh -c "echo unknown flag >&2; exit 3"', 'exited with code 3: unknown flag'],
])('`%s`, which is no ACP agent, is a fault that says so', async (acp, message) => {
  expect((await invoke({ acp })).fault).toEqual({ kind: 'crash', message: expect.stringContaining(message) });
});

test('an agent that is not installed is refused', async () => {
  await expect(invoke({ acp: 'qwen' })).rejects.toThrow('Qwen Code cannot start: qwen is missing');
});

test.each([
  ['edit', 'lib/new/file.js', true],
  ['edit', '../outside.js', false],
  ['edit', 'link/new.js', false],
  ['delete', '.git/HEAD', false],
  ['edit', undefined, false],
  ['read', '../outside.js', false],
  ['fetch', undefined, false],
])('a request to %s %s is answered %s', (kind, path, answer) => {
  const root = scratchRepository();
  symlinkSync(scratchFolder(), join(root, 'link'));
  const call = { kind, locations: path ? [{ path }] : [] };
  expect(isPermitted(call, { permissions: 'project', root, cwd: root, readable: [] })).toBe(answer);
});
