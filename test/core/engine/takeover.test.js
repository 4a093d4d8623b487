import { expect, onTestFinished, test } from 'vitest';
import { agentEnv } from '../../support/agents.js';
import { startModel } from '../../support/model/server.js';
import { rateLimit } from '../../support/model/steps.js';
import { readText } from '../../support/scratch.js';
import { scriptedAgent, scriptedLoop } from '../../support/scripted-loop.js';

const files = { 'count.txt': '0\n' };
const done = [{ number: 'cat count.txt', atLeast: 5 }];
const count = (value, more) => ({ write: { 'count.txt': `${value}\n`, ...more } });
const commands = (...agents) => agents.map(({ command }) => ({ command }));

test('after two turns without progress the next agent goes on from the best files', async () => {
  const cheap = scriptedAgent([count(3), count(1, { 'junk.txt': 'junk\n' }), { ...count(2), say: 'I tried two.' }]);
  const strong = scriptedAgent([{ shell: 'cp count.txt found.txt && echo 5 > count.txt', costUsd: 0.5 }]);
  const { run, folder, donewhen } = scriptedLoop({ files, done, agent: commands(cheap, strong) });

  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 4 });
  expect([readText(folder, 'found.txt'), readText(folder, 'count.txt')]).toEqual(['3\n', '5\n']);
  expect(() => readText(folder, 'junk.txt')).toThrow('ENOENT');
  expect(strong.prompts()[0]).toMatch(/I tried two.*taken back.*made no progress, so you have taken over/);
  expect((await donewhen('diff', '--turn', '2')).stdout).toContain('+junk');
  expect((await donewhen('report')).stdout).toMatch(/Handed over: it made no progress.*\n.*Finished the work/);
});

test('an agent that is missing or keeps crashing is passed over, and its crashes are not held against the next', async () => {
  const [broken, shaky] = [scriptedAgent([{ exit: 1 }]), scriptedAgent([{ exit: 1 }, count(5)])];
  const { donewhen } = scriptedLoop({ files, done, agent: ['codex', ...commands(broken, shaky)] });

  const { stdout, exitCode } = await donewhen('run', 'loop');
  expect(stdout).toMatch(/One of the agents is left out\. Codex/);
  expect(stdout).toContain('This agent does not work, so');
  expect([exitCode, broken.prompts().length, shaky.prompts().length]).toEqual([0, 2, 2]);
});

test('an agent that is out of quota hands over at once and uses no turn', async () => {
  const model = await startModel({ maker: [rateLimit(3000)] });
  onTestFinished(() => model.close());
  const agent = ['claude', ...commands(scriptedAgent([count(5)]))];
  const loop = { files, done, agent, checker: 'off', caps: { turns: 1, wait: '2h' } };
  const { run, donewhen } = scriptedLoop({ ...loop, env: agentEnv(model, 'claude') });

  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 1 });
  expect((await donewhen('logs')).stdout).toContain('This agent is out of quota, so');
});

test('no agent takes over when the caps leave it no turn', async () => {
  const [idle, unused] = [scriptedAgent([count(-1)]), scriptedAgent([count(5)])];
  const { run, folder } = scriptedLoop({ files, done, agent: commands(idle, unused), caps: { turns: 2 } });

  expect((await run()).ending.reason).toBe('turn-cap');
  expect([unused.prompts(), readText(folder, 'count.txt')]).toEqual([[], '-1\n']);
});

test('--agent leaves only the agent that it names', async () => {
  const { run } = scriptedLoop({ files, done, agent: ['codex', ...commands(scriptedAgent([count(5)]))] });
  expect((await run('--agent', 'codex')).exitCode).toBe(2);
});
