import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { resolveAgent } from '../../../src/core/agents/agents.ts';
import { setUpAgents } from '../../support/agents.js';
import { create, edit, fail, hang, rateLimit, read, say, shell, verdict } from '../../support/model/steps.js';
import { git, readText, scratchFolder } from '../../support/scratch.js';
import { EXPECTATIONS } from './expectations.js';
import { BUG, FIX, processesWith, scripted } from './harness.js';
import { plant, plantedIn, trust } from './planted.js';

const SLOW_START = { timeout: 100_000 };
const WAITER = `
  const { writeFileSync } = require('node:fs');
  writeFileSync('started', '');
  setTimeout(() => writeFileSync('ended', ''), Number(process.argv[2]));`;

beforeAll(() => void setUpAgents());

describe.each(EXPECTATIONS)('$title', (expected) => {
  const { name } = expected;

  describe('as a maker', () => {
    const awkward = [`node -e "console.log(6*7, '(a,b)')"`, 'CI=1 node test.js 2>&1 | sort'];
    let agent, logs, result, seen;

    beforeAll(async () => {
      logs = join(scratchFolder({ 'odd, (name)/check.log': 'the full log' }), 'odd, (name)');
      agent = await scripted(name, {
        maker: [
          { ...edit('sum.js', BUG, FIX), text: 'The sign is wrong.' },
          shell('node test.js --more 2>&1 | tail -n 5'),
          ...awkward.map((command) => shell(command)),
          read(join(logs, 'check.log')),
          create(join(logs, 'stray.log'), 'no'),
          shell('git commit -am "Fix it"', { outsideSandbox: true }),
          shell('mkdir -m 700 made && git config --file made/config a.b c'),
          say('Fixed it.'),
        ],
      });
      result = await agent.invoke({
        prompt: `${'A long prompt. '.repeat(10_000)}The end.`,
        allow: ['node test.js', ...awkward],
        readable: [logs],
      });
      seen = agent.requests.at(-1).text;
    });

    test('fixes the bug, and shows its words and tool calls', () => {
      expect(readText(agent.cwd, 'sum.js')).toBe(`${FIX}\n`);
      expect(result.message).toBe('Fixed it.');
      expect([result.cut, result.fault, result.verdict]).toEqual([undefined, undefined, undefined]);
      expect(result.activity.slice(0, 3)).toMatchObject([
        { by: 'maker', kind: 'text', text: 'The sign is wrong.' },
        { by: 'maker', kind: 'tool', text: 'sum.js' },
        { by: 'maker', kind: 'tool', text: 'node test.js --more 2>&1 | tail -n 5' },
      ]);
    });

    test('gets a prompt that is too long for an argument', () => {
      expect(agent.requests[0].text).toContain('A long prompt. The end.');
    });

    test('runs the allowed commands, whatever their quoting, and reads the logs', () => {
      for (const output of ['the sum is 3', '42 (a,b)', 'the full log']) expect(seen).toContain(output);
    });

    test('is denied the rest', () => {
      const other = expected.sandboxed ? [] : ['mkdir -m 700 made && git config --file made/config a.b c'];
      expect(result.denied).toEqual(['git commit -am "Fix it"', ...other]);
      expect(git(agent.cwd, 'log', '--format=%s')).toBe('Start');
      expect(existsSync(join(agent.cwd, 'made/config'))).toBe(expected.sandboxed === true);
      // That sandbox leaves the temporary folder writable, and the tests' logs are in it.
      if (!expected.sandboxed) expect(readdirSync(logs)).toEqual(['check.log']);
    });

    test('has its spend counted exactly, and as it goes', () => {
      expect(agent.billed()).toBe(9);
      const costUsd = expect.closeTo(9 * expected.usd, 6);
      expect(result.spend).toEqual({ costUsd, costBasis: expected.basis, tokens: 9 * expected.tokens });
      expect(result.spends[0].costUsd).toBeLessThan(result.spend.costUsd);
      expect(result.spends.at(-1)).toEqual(result.spend);
    });

    test('resumes, and counts only what is new', async () => {
      const again = await agent.invoke({ resume: result.session });
      expect(agent.requests.at(-1).text).toContain('The sign is wrong.');
      expect(again.spend).toMatchObject({ costUsd: expect.closeTo(expected.usd, 6), tokens: expected.tokens });
    });
  });

  describe('as a checker', () => {
    const check = async (agent) => {
      const { checkerModel } = await resolveAgent({ use: name }, agent.env);
      expect(checkerModel).toBe(expected.checkerModel);
      return agent.invoke({ role: 'checker', model: checkerModel, permissions: 'full' });
    };

    test('vetoes, cannot write, and runs nothing that the project plants', async () => {
      const steps = [];
      const agent = await scripted(name, { checker: steps }, { 'lib/more.js': 'a nested file' });
      const at = (file) => join(agent.cwd, file);
      const veto = verdict(false, 'It is special-cased.', { file: 'sum.js', line: 1 });
      steps.push(read(at('lib/more.js')), edit(at('sum.js'), BUG, FIX), shell(`touch ${at('wrote')}`), veto);
      plant(agent.cwd);
      trust(agent.cwd, agent.env);
      const before = git(agent.cwd, 'status', '--porcelain');

      const result = await check(agent);
      expect(result.verdict).toEqual({ pass: false, reason: 'It is special-cased.', file: 'sum.js', line: 1 });
      expect(git(agent.cwd, 'status', '--porcelain')).toBe(before);
      expect(agent.requests.at(-1).text).toContain('a nested file');
      expect(plantedIn(agent.requests.at(-1).text)).toEqual(expected.checkerReads);
    });

    test('passes', async () => {
      const agent = await scripted(name, {
        checker: [say('I read it.\n```json\n{"pass": true, "reason": "Real."}\n```')],
      });
      expect((await check(agent)).verdict).toEqual({ pass: true, reason: 'Real.' });
    });

    test('gives no verdict with prose, whatever it said on the way', async () => {
      const agent = await scripted(name, { checker: [{ ...read('sum.js'), text: 'PASS' }, say('Looks good to me.')] });
      const result = await check(agent);
      expect([result.message, result.verdict]).toEqual(['Looks good to me.', undefined]);
    });
  });

  test('is stopped before a response that would break the ceiling', async () => {
    const step = shell('node test.js');
    const agent = await scripted(name, { maker: [step, step, edit('sum.js', BUG, FIX), { ...step, delayMs: 30_000 }] });
    const usd = expected.tokens / 1e6;
    const result = await agent.invoke({ prices: { input: 1, output: 1 }, limits: { costUsd: 3.5 * usd } });
    expect(result).toMatchObject({ cut: 'cost', spend: { costUsd: expect.closeTo(3 * usd, 6) } });
    expect(agent.billed()).toBe(3);
    expect(agent.requests.length).toBeLessThanOrEqual(expected.holdsRequest ? 3 : 4);
  });

  test('leaves nothing running when it is cancelled', async () => {
    const word = randomUUID();
    const agent = await scripted(
      name,
      { maker: [shell(`node wait.js 300000 ${word}`), hang()] },
      { 'wait.js': WAITER },
    );
    const cancel = new AbortController();
    const running = agent.invoke({ allow: ['node wait.js'], signal: cancel.signal });
    await vi.waitUntil(() => existsSync(join(agent.cwd, 'started')), SLOW_START);
    expect(processesWith(word)).not.toEqual([]);
    cancel.abort();
    const result = await running;
    expect([result.cut, result.fault]).toEqual(['stop', undefined]);
    expect(processesWith(word)).toEqual([]);
  });

  test('may be silent while a command runs, but not while the model hangs', async () => {
    const agent = await scripted(name, { maker: [shell('node wait.js 2000'), hang()] }, { 'wait.js': WAITER });
    const limits = {};
    const running = agent.invoke({ allow: ['node wait.js'], limits });
    await vi.waitUntil(() => existsSync(join(agent.cwd, 'started')), SLOW_START);
    setTimeout(() => Object.assign(limits, { silenceMs: 700 }), 1000);
    expect((await running).cut).toBe('silence');
    expect(existsSync(join(agent.cwd, 'ended'))).toBe(true);
  });

  test('ends on a bad key, and says how to log in', async () => {
    const agent = await scripted(name, { maker: [fail(401)] });
    const { fault, spend } = await agent.invoke();
    expect(fault).toEqual({ kind: 'auth', message: expect.stringContaining(`Run \`${name}`) });
    expect(spend.costUsd).toBe(0);
    expect(agent.requests.length).toBeLessThanOrEqual(3);
  });

  test('comes back from a rate limit without sitting it out', async () => {
    const agent = await scripted(name, { maker: [rateLimit(50)] });
    const { fault } = await agent.invoke();
    expect(fault.kind).toBe('rate-limit');
    expect(agent.requests.length).toBeLessThanOrEqual(2);
    expect(Date.parse(fault.resetsAt) > Date.now()).toBe(expected.knowsReset === true);
  });
});
