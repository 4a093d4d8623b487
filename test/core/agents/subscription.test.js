import { describe, expect, test } from 'vitest';
import { edit, fail, say, shell, tool } from '../../support/model/steps.js';
import { readText } from '../../support/scratch.js';
import { subscribe } from '../../support/subscription.js';
import { BUG, FIX, scripted } from './harness.js';

const DELEGATE = tool('Agent', { description: 'Look', prompt: 'Look around.', subagent_type: 'general-purpose' });

async function subscribed(script) {
  const agent = await scripted('claude', script);
  const account = await subscribe(agent.env);
  return { ...agent, account, invoke: (overrides) => agent.invoke({ env: account.env, ...overrides }) };
}

// macOS would look for the login in the keychain of whoever runs the tests.
describe.runIf(process.platform === 'linux')('the real Claude Code, on a made-up subscription', () => {
  test('renews a token that expires during its turn, and goes on', async () => {
    const agent = await subscribed({
      maker(_, index) {
        agent.account.expire();
        return index === 0 ? edit('sum.js', BUG, FIX) : say('Fixed.');
      },
    });
    const result = await agent.invoke();
    expect([result.fault, result.message, result.spend.costBasis]).toEqual([undefined, 'Fixed.', 'estimated']);
    expect(readText(agent.cwd, 'sum.js')).toBe(`${FIX}\n`);
    expect(agent.account.paths).toContain('/v1/oauth/token');
  });

  test('ends on a login that is still refused once it is renewed', async () => {
    const agent = await subscribed({ maker: [fail(401)] });
    expect((await agent.invoke()).fault.kind).toBe('auth');
  });

  test("is stopped inside a sub-agent, under the ceiling, without asking its account's server for usage", async () => {
    const agent = await subscribed({ maker: [DELEGATE, shell('node test.js')] });
    const result = await agent.invoke({ prices: { input: 10, output: 10 }, limits: { costUsd: 1 } });
    expect(result).toMatchObject({ cut: 'cost', spend: { costUsd: 0.98 } });
    expect(agent.billed()).toBe(4);
    expect(agent.account.paths).not.toContain('/api/oauth/usage');
  });

  test('gives a verdict as a checker', async () => {
    const agent = await subscribed();
    expect((await agent.invoke({ role: 'checker' })).verdict.pass).toBe(true);
  });
});
