import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchEnv } from '../../support/cli.js';
import { edit, fail, say, shell, tool } from '../../support/model/steps.js';
import { readText, scratchFolder } from '../../support/scratch.js';
import { BUG, FIX, invoke, scripted } from './harness.js';

describe('the real Claude Code', () => {
  test('has its sub-agents counted', async () => {
    const delegate = tool('Agent', { description: 'Look', prompt: 'Look around.', subagent_type: 'general-purpose' });
    const agent = await scripted('claude', { maker: [delegate, shell('node test.js'), say('Seen.'), say('Done.')] });
    const { spend } = await agent.invoke({ model: 'claude-sonnet-4-6' });
    expect(agent.billed()).toBe(4);
    expect(spend).toEqual({ costUsd: 0.111, costBasis: 'reported', tokens: 98_000 });
  });

  test.each([
    ['cost', { costUsd: 0.08 }],
    ['tokens', { tokens: 60_000 }],
    ['steps', { steps: 2 }],
  ])('is cut by %s, and keeps the edit that it paid for', async (cut, limits) => {
    const agent = await scripted('claude', { maker: [shell('node test.js'), edit('sum.js', BUG, FIX), say('More.')] });
    expect(await agent.invoke({ limits })).toMatchObject({ cut, spend: { costUsd: 0.066 } });
    expect(agent.requests).toHaveLength(2);
    expect(readText(agent.cwd, 'sum.js')).toBe(`${FIX}\n`);
  });

  test('holds a checker to the shape of a verdict, and still reads one that comes as text', async () => {
    const agent = await scripted('claude', { checker: [say('{"pass": false, "reason": "Stubbed."}')] });
    expect((await agent.invoke({ role: 'checker' })).verdict).toEqual({ pass: false, reason: 'Stubbed.' });
    expect(agent.requests[0].offered).toContain('StructuredOutput');
  });

  test('keeps a verdict whose one response overshot the budget', async () => {
    const result = await (await scripted('claude')).invoke({ role: 'checker', limits: { costUsd: 0.01 } });
    expect(result).toMatchObject({ verdict: { pass: true }, spend: { costUsd: 0.033 } });
  });

  test('does not take a quoted error for a fault', async () => {
    const quote = 'API Error: 429 rate_limit_error. Invalid API key. Your limit will reset at 5pm.';
    const result = await (await scripted('claude', { maker: [say(quote)] })).invoke();
    expect([result.message, result.fault]).toEqual([quote, undefined]);
  });

  test('rides out one server error, and hands back a lasting one', async () => {
    const agent = await scripted('claude', { maker: [fail(500), shell('node test.js'), fail(500)] });
    expect(await agent.invoke()).toMatchObject({ fault: { kind: 'overload' }, spend: { costUsd: 0.033 } });
  });

  test('tells no credit from other errors', async () => {
    const error = { type: 'invalid_request_error', message: 'Your credit balance is too low to access the API.' };
    const agent = await scripted('claude', { maker: [fail(400, { body: { type: 'error', error } })] });
    expect((await agent.invoke()).fault.kind).toBe('billing');
  });

  test('starts afresh when its session is gone', async () => {
    const result = await (await scripted('claude')).invoke({ resume: { id: crypto.randomUUID() } });
    expect(result).toMatchObject({ message: 'Done.', notices: [expect.stringContaining('could not resume')] });
  });

  test("takes an agent file's instructions and model, but not its tools", async () => {
    const file = '\uFEFF---\r\nname: strict\r\ntools: Edit, Bash\r\nmodel: sonnet\r\n---\r\nDistrust every mock.\r\n';
    const agentFile = join(scratchFolder({ 'strict.md': file }), 'strict.md');
    const agent = await scripted('claude');
    expect((await agent.invoke({ role: 'checker', model: 'haiku', agentFile })).verdict.pass).toBe(true);
    const [{ text, model, offered }] = agent.requests;
    expect([text.includes('Distrust every mock.'), text.includes('name: strict')]).toEqual([true, false]);
    expect(model).toContain('sonnet');
    expect(offered.filter((name) => /Edit|Write|Bash/.test(name))).toEqual([]);
  });

  test('names an agent file that is missing', async () => {
    const { fault } = await (await scripted('claude')).invoke({ role: 'checker', agentFile: 'gone.md' });
    expect(fault).toMatchObject({ kind: 'crash', message: expect.stringContaining('gone.md') });
  });
});

describe('a Claude Code that behaves as this version cannot be made to', () => {
  const printing = (events, then = '', more = {}) => {
    const lines = events.map((event) => `echo '${JSON.stringify(event)}'`).join('\n');
    const folder = scratchFolder({ claude: `#!/bin/sh\n${lines}\n${then}\n` });
    return invoke(
      { use: 'claude' },
      { env: scratchEnv({ DONEWHEN_AGENT_PATH: folder, ANTHROPIC_API_KEY: 'made-up' }), ...more },
    );
  };
  const said = { type: 'assistant', message: { content: [{ type: 'text', text: 'Done.' }] } };
  const result = { type: 'result', subtype: 'success', modelUsage: { any: { outputTokens: 10, costUSD: 0.5 } } };

  test('is not waited for after its result', async () => {
    const ended = await printing([said, result], 'sleep 300');
    expect([ended.message, ended.cut, ended.fault]).toEqual(['Done.', undefined, undefined]);
  });

  test("has a subscription's spend shown as an estimate", async () => {
    const { spend } = await printing([{ type: 'system', subtype: 'init', apiKeySource: 'none' }, result]);
    expect(spend).toEqual({ costUsd: 0.5, costBasis: 'estimated', tokens: 10 });
  });

  test("passes on when a subscription's quota resets", async () => {
    const resetsAt = Math.round(Date.now() / 1000) + 7200;
    const { fault } = await printing([
      { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } },
      { type: 'assistant', error: 'rate_limit' },
      { type: 'result', subtype: 'success', is_error: true, result: 'You have hit your limit' },
    ]);
    expect(fault.kind).toBe('rate-limit');
    expect(Date.parse(fault.resetsAt) / 1000).toBeCloseTo(resetsAt, -1);
  });

  test('is metered from its stream when it gives no totals', async () => {
    const stream = (event) => ({ type: 'stream_event', event });
    const { spend } = await printing([
      stream({
        type: 'message_start',
        message: { id: 'a', model: 'claude-sonnet-4-6', usage: { input_tokens: 1000 } },
      }),
      stream({ type: 'message_delta', usage: { output_tokens: 1000 } }),
      { type: 'result', subtype: 'success' },
    ]);
    expect(spend).toEqual({ costUsd: 0.018, costBasis: 'estimated', tokens: 2000 });
  });

  test('has its sub-agents metered from their messages when it gives no totals', async () => {
    const message = {
      id: 'a',
      model: 'claude-sonnet-4-6',
      usage: { input_tokens: 1e6, output_tokens: 1 },
      content: [],
    };
    const fromSubagent = { type: 'assistant', parent_tool_use_id: 'call', message };
    const hook = { type: 'control_request', request_id: 'hook', request: { subtype: 'hook_callback' } };
    const ended = await printing([fromSubagent, hook], 'sleep 300', { limits: { costUsd: 4 } });
    expect(ended).toMatchObject({ cut: 'cost', spend: { costUsd: expect.closeTo(3, 3) } });
  });

  test('has its spend estimated, aloud, when it cannot be read', async () => {
    const { spend, notices } = await printing([said, { type: 'result', subtype: 'success', bill: { cents: 50 } }]);
    expect(spend).toMatchObject({ costUsd: 0.195, costBasis: 'estimated' });
    expect(notices).toEqual([expect.stringContaining('spend cannot be read')]);
  });

  test('is stopped by that estimate if it works on and on', async () => {
    const call = { type: 'assistant', message: { content: [{ type: 'tool_use', id: 'a', name: 'Read' }] } };
    const forEver = `while :; do echo '${JSON.stringify(call)}'; sleep 1.1; done`;
    const ended = await printing([], forEver, { limits: { costUsd: 0.5 } });
    expect(ended).toMatchObject({ cut: 'cost', spend: { costBasis: 'estimated' } });
  });
});
