import { expect, test } from 'vitest';
import { exitFault, retryFault } from '../../../src/core/agents/gemini/events.ts';
import { fail, hang, say, shell } from '../../support/model/steps.js';
import { scripted } from './harness.js';

test("Codex's used-up quota comes with its reset time", async () => {
  const resetsAt = Math.round(Date.now() / 1000) + 7200;
  const limit = fail(429, {
    body: { error: { type: 'usage_limit_reached', resets_at: resetsAt } },
    headers: { 'x-codex-primary-used-percent': '100', 'x-codex-primary-reset-at': String(resetsAt) },
  });
  const { fault } = await (await scripted('codex', { maker: [limit] })).invoke();
  expect(fault.kind).toBe('rate-limit');
  expect(Date.parse(fault.resetsAt) / 1000).toBeCloseTo(resetsAt, -1);
});

test('Codex with no credit is not waited for', async () => {
  const noCredit = fail(429, { body: { error: { type: 'insufficient_quota', code: 'insufficient_quota' } } });
  expect((await (await scripted('codex', { maker: [noCredit] })).invoke()).fault.kind).toBe('billing');
});

/** The maker works on until its prompt has been replaced by a summary or, if none ever comes, until one is asked for. */
async function compacting(summary) {
  let isAsked = false;
  const maker = ({ text }) => {
    if (text.includes('The history is being compacted')) {
      isAsked = true;
      return summary;
    }
    return (summary.hang ? isAsked : text.includes(summary.text)) ? say('Done.') : shell('node test.js');
  };
  const agent = await scripted('copilot', { maker });
  const env = { ...agent.env, COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '64000' };
  const { spend } = await agent.invoke({ env, prompt: 'A long prompt. '.repeat(10_000) });
  return { spend, billed: agent.billed() * 21_500 };
}

test('Copilot CLI is charged for compacting its conversation', async () => {
  const { spend, billed } = await compacting(say('All that has happened, in short.'));
  expect(spend).toMatchObject({ tokens: billed, costBasis: 'estimated' });
});

test('a compaction that Copilot CLI abandons makes its cost partial', async () => {
  const { spend, billed } = await compacting(hang());
  expect(spend).toMatchObject({ tokens: billed, costBasis: 'partial' });
});

test('Gemini CLI with no key says how to log in', async () => {
  const agent = await scripted('gemini');
  const { GEMINI_API_KEY, ...env } = agent.env;
  expect((await agent.invoke({ env })).fault).toMatchObject({
    kind: 'auth',
    message: expect.stringContaining('sign in'),
  });
});

test.each([
  ['Attempt 1 failed with status 503. Retrying with backoff...', undefined],
  ['Attempt 2 failed with status 503. Retrying with backoff...', 'overload'],
  ['Attempt 2 failed. Retrying with backoff...', 'overload'],
  ['Attempt 1 failed: Quota exceeded. Retrying after 30000ms...', 'rate-limit'],
  ['Error executing tool: Attempt 3 failed with status 429', undefined],
])("Gemini CLI's log line %j", (line, kind) => {
  expect(retryFault(line)?.kind).toBe(kind);
});

test.each([
  [144, { message: 'API key not valid. Please pass a valid API key.' }, 'auth'],
  [144, { message: 'Bad request' }, 'crash'],
  [1, { type: 'TerminalQuotaError', message: 'No more today' }, 'rate-limit'],
  [247, { message: 'Unavailable' }, 'overload'],
  [0, undefined, undefined],
])("Gemini CLI's exit code %d with %j", (exitCode, error, kind) => {
  expect(exitFault(exitCode, error, '')?.kind).toBe(kind);
});
