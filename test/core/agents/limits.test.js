import { describe, expect, test } from 'vitest';
import { makerPermissions } from '../../../src/core/agents/claude/permissions.ts';
import { createBrake } from '../../../src/core/agents/invocation/brake.ts';
import { createMeter } from '../../../src/core/agents/spend/meter.ts';
import { loadPricer } from '../../../src/core/agents/spend/prices.ts';
import { simpleCommands } from '../../../src/core/project/commands/shell-steps.ts';
import { LIMITS } from './harness.js';

const tokens = { input: 1000, output: 1000, cacheRead: 10_000, cacheWrite: 0 };

describe('the meter', () => {
  test.each([
    ["the agent's own figure", { model: 'gpt-4.1', costUsd: 0.5 }, undefined, 0.5, 'reported'],
    ['a list price', { model: 'openai/gpt-4.1' }, undefined, 0.015, 'estimated'],
    ['a list price where the agent says $0', { model: 'gpt-4.1', costUsd: 0 }, undefined, 0.015, 'estimated'],
    ["the loop's prices first", { costUsd: 0.5 }, { input: 1, output: 2, cacheRead: 0.1 }, 0.004, 'estimated'],
    ['the input price for a cache that has none', {}, { input: 1, output: 2 }, 0.013, 'estimated'],
    ['a free model, if the loop says so', {}, { input: 0, output: 0 }, 0, 'estimated'],
    ['the cautious rate', { model: 'unheard-of', costUsd: 0 }, undefined, 0.07, 'estimated'],
  ])('uses %s', async (what, usage, prices, costUsd, costBasis) => {
    const notices = [];
    const meter = createMeter(
      { prices, onSpend() {}, onNotice: (text) => notices.push(text) },
      await loadPricer(prices),
    );
    meter.response('a', { ...usage, tokens });
    expect(meter.spend()).toEqual({ costUsd, costBasis, tokens: 12_000 });
    expect(notices).toEqual(what === 'the cautious rate' ? [expect.stringContaining('$10 in and $50 out')] : []);
  });

  test('counts a repeated response once, and lets one that just fits go ahead', () => {
    const meter = createMeter({ onSpend() {}, onNotice() {} });
    const limits = { ...LIMITS, costUsd: 0.3 };
    for (const id of ['a', 'a', 'b']) meter.response(id, { costUsd: 0.1 });
    expect([meter.spend().costUsd, meter.atRisk(limits)]).toEqual([0.2, undefined]);
    meter.response('c', { costUsd: 0.01 });
    expect(meter.atRisk(limits)).toBe('cost');
  });

  test('estimates unread responses by the dearest so far, until usage comes again', async () => {
    const meter = createMeter({ onSpend() {}, onNotice() {} }, await loadPricer());
    meter.total([{ costUsd: 0.1 }]);
    meter.estimate(4);
    expect(meter.spend()).toMatchObject({ costUsd: 0.5, costBasis: 'estimated' });
    meter.total([{ costUsd: 0.2 }]);
    expect(meter.spend()).toMatchObject({ costUsd: 0.2, costBasis: 'reported' });
  });
});

describe('the brake', () => {
  const setUp = (limits) => {
    let now = 0;
    const meter = createMeter({ onSpend() {}, onNotice() {} });
    const brake = createBrake({ ...LIMITS, ...limits }, meter, () => now);
    const after = (ms) => {
      now += ms;
      return brake.now();
    };
    return { meter, brake, after };
  };

  test('gives a running tool ten more minutes of silence, and no more', () => {
    const { brake, after } = setUp({ silenceMs: 1000 });
    brake.toolStarted('a');
    expect([after(600_000), after(1000)]).toEqual([undefined, 'silence']);
  });

  test('does not wait for a long command when no response could follow it', () => {
    const { meter, brake, after } = setUp({ costUsd: 1 });
    meter.response('a', { costUsd: 0.6 });
    expect([after(0), after(5000)]).toEqual([undefined, undefined]);
    brake.toolStarted('a');
    expect([after(0), after(1000)]).toEqual([undefined, 'cost']);
  });

  test('stops a response with more tool calls than are left', () => {
    const { brake, after } = setUp({ steps: 1 });
    brake.toolStarted('a');
    expect(after(0)).toBeUndefined();
    brake.toolStarted('b');
    expect(after(0)).toBe('steps');
  });
});

describe('allowed commands', () => {
  test.each([
    ['cd a && npm test 2>&1 | tee log; npm test', ['cd a', 'npm test', 'tee log']],
    [`grep "a|b" 'c;d' e\\&f`, [`grep "a|b" 'c;d' e\\&f`]],
    ['test $(ls | wc -l) = 2 ||\n  make', ['test $(ls | wc -l) = 2', 'make']],
  ])('%j is split as an agent splits it', (line, parts) => {
    expect([...new Set(simpleCommands(line))]).toEqual(parts);
  });

  test('a Windows folder is spelled as Claude Code spells it', () => {
    const { settings } = makerPermissions({ permissions: 'least', allow: [], readable: ['C:\\Users\\me\\runs'] });
    expect(settings.permissions.allow).toEqual(['Read(//c/Users/me/runs/**)']);
  });
});
