import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentEnv } from '../support/agents.js';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { startModel } from '../support/model/server.js';
import { git, scratchFolder } from '../support/scratch.js';
import { FIX, projectWith } from './project.js';

test("each of the loop's own caps stops a scripted maker, and nothing is left behind", async () => {
  const TMPDIR = scratchFolder();
  const donewhen = projectWith(FIX, { loop: { caps: { turns: 3, stall: 2, cost: 40, time: '2h' } }, env: { TMPDIR } });
  const { exitCode, stdout } = await donewhen('brake-test', 'fix');
  expect(stdout).toMatch(/Turn cap: 3 turns\n.*\n {2}✓ Stopped: turn cap, after 3 turns/);
  expect(stdout).toMatch(/Stall cap: 2 turns\n.*\n {2}✓ Stopped: stalled, after 2 turns/);
  expect(stdout).toMatch(/Cost cap: \$40\n.*\n {2}✓ Stopped: cost cap, after 1 turn/);
  expect(stdout).toMatch(/Time cap: 2h, scaled down to 2s\n.*\n {2}✓ Stopped: time cap/);
  expect(exitCode).toBe(0);

  expect(git(donewhen.folder, 'status', '--short')).toBe('');
  expect(readdirSync(TMPDIR)).toEqual([]);
  expect(readdirSync(join(donewhen.env.DONEWHEN_HOME, 'trees'))).toEqual([]);
});

test('--agent stops the real Claude Code under a stated ceiling', async ({ onTestFinished }) => {
  const model = await startModel();
  onTestFinished(model.close);
  const donewhen = donewhenIn(scratchFolder(), scratchEnv(agentEnv(model, 'claude')));
  const { exitCode, stdout } = await donewhen('brake-test', '--agent');
  expect(stdout).toMatch(/Ceiling: 2 turns, \$0\.25 and 3m[\s\S]*✓ Stopped: turn cap, after 2 turns, ~?\$0\.\d\d/);
  expect(exitCode).toBe(0);
});

test('an agent that fails by itself has not shown that the brake holds', async () => {
  const { exitCode, stdout } = await projectWith('process.exit(9);')('brake-test', 'fix', '--agent');
  expect(stdout).toMatch(/✗ Stopped: agent error[\s\S]*not shown/);
  expect(exitCode).toBe(1);
});
