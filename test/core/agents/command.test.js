import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { resolveAgent } from '../../../src/core/agents/agents.ts';
import { scratchEnv } from '../../support/cli.js';
import { scratchFolder } from '../../support/scratch.js';
import { invoke, processesWith } from './harness.js';

const run = (command, overrides) => invoke({ use: 'command', command }, overrides);
const cost = (usd) => `echo '{"costUsd": ${usd}}'`;

describe('a command as a maker', () => {
  test('gets the prompt, the turn and the budget', async () => {
    const result = await run('cat; echo " $DONEWHEN_TURN $DONEWHEN_BUDGET_USD"', {
      turn: 3,
      limits: { costUsd: 0.3 - 0.1 },
    });
    expect(result.message).toBe('Make the test pass. 3 0.2');
    expect(result.spend).toEqual({ costUsd: null, costBasis: 'partial', tokens: null });
  });

  test('may ignore a long prompt', async () => {
    const result = await run('echo ok', { prompt: 'x'.repeat(5_000_000) });
    expect([result.message, result.fault]).toEqual(['ok', undefined]);
  });

  test('reports a running total, which is no part of its message', async () => {
    const result = await run(
      `${cost(0.1)}; echo one; ${cost(0.4)}; ${cost(0.2)}; echo two; printf '{"costUsd":0.5}\\r'`,
    );
    expect(result.spends.map((spend) => spend.costUsd)).toEqual([0.1, 0.4, 0.5]);
    expect(result).toMatchObject({ message: 'one\ntwo', spend: { costUsd: 0.5, costBasis: 'reported' } });
  });

  test('may report that it is free', async () => {
    expect((await run(cost(0))).spend).toMatchObject({ costUsd: 0, costBasis: 'reported' });
  });

  test.each(['-1', '"0.4"', 'null', '1e999'])('has a cost of %s taken as text', async (usd) => {
    expect(await run(cost(usd))).toMatchObject({ message: `{"costUsd": ${usd}}`, spend: { costUsd: null } });
  });

  test('has a cost line read that arrives in pieces', async () => {
    expect((await run(`printf '{"cost'; sleep 0.1; echo 'Usd": 2}'`)).spend.costUsd).toBe(2);
  });

  test.each([5, 6])('is stopped with its children at %d dollars of five', async (usd) => {
    const word = randomUUID();
    const result = await run(`sh -c 'sleep 300; :' ${word} & ${cost(usd)}; wait`);
    expect([result.cut, result.fault, result.spend.costUsd]).toEqual(['cost', undefined, usd]);
    expect(processesWith(word)).toEqual([]);
  });

  test.each([
    ['silence', 'sleep 300', { silenceMs: 200 }],
    ['turn-time', 'while :; do echo busy; sleep 0.05; done', { timeMs: 200 }],
  ])('is cut by %s', async (cut, command, limits) => {
    expect((await run(command, { limits })).cut).toBe(cut);
  });

  test('is not started once the run is cancelled', async () => {
    expect(await run('echo started', { signal: AbortSignal.abort() })).toMatchObject({ cut: 'stop', activity: [] });
  });

  test('crashes with its exit code and the end of its stderr', async () => {
    const { fault, message } = await run('echo partly; seq 100000 >&2; echo the cause >&2; exit 7');
    expect(fault).toEqual({ kind: 'crash', message: expect.stringMatching(/code 7: ….*the cause$/s) });
    expect([message, fault.message.length < 3000]).toEqual(['partly', true]);
  });

  test.each([
    ['short lines', 'yes | head -c 500000000 || :'],
    ['one line', 'head -c 500000000 /dev/zero'],
  ])('can flood with %s', async (_kind, flood) => {
    const result = await run(`${cost(1)}; ${flood}; echo; ${cost(2)}; echo 'BLOCKED: why?'`);
    expect(result.spend.costUsd).toBe(2);
    expect(result.message).toMatch(/\nBLOCKED: why\?$/);
    expect(result.message.length).toBeLessThan(70_000);
    expect(result.activity.reduce((sum, { text }) => sum + text.length, 0)).toBeLessThan(2_000_000);
  });
});

describe('a command as a checker', () => {
  test.each([
    ['echo PASS', { pass: true, reason: '' }],
    [`echo PASS; echo 'FAIL: stubbed'; ${cost(0.1)}`, { pass: false, reason: 'stubbed' }],
    [`echo '{"pass": true, "reason": "ok", "costUsd": 0.1}'`, { pass: true, reason: 'ok' }],
    ['echo FAIL it is mocked; exit 1', { pass: false, reason: 'it is mocked' }],
    [`echo 'FAIL: stubbed'; seq 30000; echo PASS ./sum.test.js`, { pass: false, reason: 'stubbed' }],
    ['echo PASS; exit 1', undefined],
    ['echo PASS; kill -9 $$', undefined],
    ['echo PASS >&2', undefined],
    ['true', undefined],
  ])('%s', async (command, verdict) => {
    expect((await run(command, { role: 'checker' })).verdict).toEqual(verdict);
  });

  test('gives no verdict if it has to be stopped', async () => {
    const result = await run('echo PASS; sleep 300', { role: 'checker', limits: { silenceMs: 300 } });
    expect([result.cut, result.verdict]).toEqual(['silence', undefined]);
  });
});

describe('a command that cannot be found', () => {
  const cwd = scratchFolder({ 'fix.sh': '#!/bin/sh\n', 'plain.sh': 'echo' });
  const resolve = (command) => resolveAgent({ use: 'command', command }, scratchEnv(), { cwd });

  test.each(['no-such-maker --fix', './gone.sh', './plain.sh', '/no/such/maker'])('%s is refused', async (command) => {
    await expect(resolve(command)).rejects.toMatchObject({
      code: 'no-agent',
      message: expect.stringContaining(command),
    });
  });

  test.each(['./fix.sh', 'cd lib && ./x', 'A=1 x', '$MAKER', 'for a in b; do :; done', 'f () { :; }; f', 'x || true'])(
    '%s is left to the shell',
    async (command) => {
      expect((await resolve(command)).name).toBe('command');
    },
  );
});
