import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentEnv } from '../support/agents.js';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { startModel } from '../support/model/server.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const project = () => scratchFolder({ 'package.json': '{"scripts":{"test":"node --test"}}' });

test('with one agent, doctor says ready and asks its model nothing', async ({ onTestFinished }) => {
  const model = await startModel();
  onTestFinished(model.close);
  const { exitCode, stdout } = await donewhenIn(project(), scratchEnv(agentEnv(model, 'claude')))('doctor');
  expect(stdout).toMatch(
    /✓ Git: \d.*\n.*✓ Shell.*\n.*✓ State folder.*\n.*✓ Test command: npm test\n.*✓ Claude Code: \d/,
  );
  expect(stdout).toContain('✓ Claude Code sandbox: works');
  expect(exitCode).toBe(0);
  expect(model.requests).toEqual([]);
});

test('doctor says how to get a sandbox that is missing', async ({ onTestFinished }) => {
  const model = await startModel();
  onTestFinished(model.close);
  const env = scratchEnv({ ...agentEnv(model, 'claude'), PATH: scratchFolder() });
  const sandbox = async () =>
    (await donewhenIn(project(), env).json('doctor')).ending.findings.find(({ name }) => name.endsWith('sandbox'));
  expect(await sandbox()).toMatchObject({ status: 'absent', advice: expect.stringContaining('bubblewrap socat') });
  writeFiles(env.PATH, { bwrap: '#!/bin/sh\nexit 1\n', socat: '#!/bin/sh\n' });
  expect(await sandbox()).toMatchObject({ status: 'absent', advice: expect.stringContaining('user namespaces') });
});

test('doctor names each thing that is missing, with what to do about it', async () => {
  const DONEWHEN_HOME = join(scratchFolder({ file: '' }), 'file/state');
  const { exitCode, ending } = await donewhenIn(project(), scratchEnv({ PATH: scratchFolder(), DONEWHEN_HOME })).json(
    'doctor',
  );
  expect(ending.findings.filter(({ status }) => status === 'problem')).toMatchObject([
    { name: 'Git', advice: expect.stringContaining('Install git') },
    { name: 'State folder', advice: expect.stringContaining('DONEWHEN_HOME') },
    { name: 'Test command', advice: 'npm is not on the PATH.' },
    { name: 'Agent' },
  ]);
  expect(ending.agents[0]).toMatchObject({ name: 'claude', installed: false });
  expect({ exitCode, ready: ending.ready }).toEqual({ exitCode: 1, ready: false });
});

test('loops whose makers are commands need no agent', async () => {
  const folder = scratchFolder({ '.donewhen/a.yaml': 'agent: { command: ./fix.sh }\ndone: make check' });
  expect(await donewhenIn(folder).json('doctor')).toMatchObject({ exitCode: 0, ending: { ready: true } });
});
