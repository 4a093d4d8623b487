import { expect, test } from 'vitest';
import { resolveAgent, surveyAgents } from '../../../src/core/agents/agents.ts';
import { AGENT_NAMES, agentEnv } from '../../support/agents.js';
import { scratchEnv } from '../../support/cli.js';
import { startModel } from '../../support/model/server.js';
import { readText, scratchFolder } from '../../support/scratch.js';
import { projectRoot } from '../../support/tools.js';
import { acpTable, EXPECTATIONS, hookTable, supportTable } from './expectations.js';

const model = await startModel();
const withAgents = (...names) => scratchEnv(agentEnv(model, ...names));
const loggedOut = ({ ANTHROPIC_API_KEY, ...env }) => ({ ...env, CODEX_HOME: scratchFolder() });

test('with no agent, the refusal says how to get one', async () => {
  const message = expect.stringMatching(/npm install -g @anthropic-ai\/claude-code.*DONEWHEN_AGENT_PATH/);
  await expect(resolveAgent({ use: null }, scratchEnv())).rejects.toMatchObject({ code: 'no-agent', message });
  await expect(resolveAgent({ use: 'codex' }, withAgents('claude'))).rejects.toThrow('npm install -g @openai/codex');
});

test('the default is the first agent that is installed and not logged out', async () => {
  expect((await resolveAgent({ use: null }, withAgents('gemini', 'codex'))).name).toBe('codex');
  expect((await resolveAgent({ use: null }, loggedOut(withAgents('claude', 'gemini')))).name).toBe('gemini');
});

test.each([
  ['claude', 'claude auth login'],
  ['codex', 'codex login'],
])('%s is refused when it is logged out', async (use, advice) => {
  const refusal = { code: 'not-logged-in', message: expect.stringContaining(advice) };
  await expect(resolveAgent({ use }, loggedOut(withAgents(use)))).rejects.toMatchObject(refusal);
});

test('a survey finds every version, and asks no model', async () => {
  const found = EXPECTATIONS.map(({ name, title, version }) => ({ name, title, version, installed: true }));
  expect(await surveyAgents(withAgents(...AGENT_NAMES))).toMatchObject(found);
  expect(model.requests).toEqual([]);
});

test('a survey says what to do about each agent that is not ready', async () => {
  const [claude, codex] = await surveyAgents(loggedOut(withAgents('claude')));
  expect(claude).toMatchObject({ installed: true, loggedIn: false, advice: expect.stringContaining('auth login') });
  expect(codex).toMatchObject({ installed: false, advice: expect.stringContaining('npm install') });
});

test.each([
  ['claude', 'run npm test'],
  ['codex', ['run any command in its sandbox, with no network', expect.stringContaining('loopback')]],
  ['copilot', 'run npm with any arguments'],
])('the permissions shown for %s are what it really gets', async (use, commands) => {
  const agent = await resolveAgent({ use }, withAgents(use));
  expect(agent.describePermissions({ permissions: 'least', allow: ['npm test'] })).toEqual([
    'edit files in the workspace (permissions: least)',
    ...[commands].flat(),
  ]);
});

test("the manual's support table is the contract suite's", () => {
  expect(readText(projectRoot, 'docs/agents.md')).toContain(supportTable());
  expect(readText(projectRoot, 'docs/agents.md')).toContain(acpTable());
  expect(readText(projectRoot, 'docs/agents.md')).toContain(hookTable());
});
