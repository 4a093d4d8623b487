import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planBrakeTest } from '../../src/core/features/brake-test/plan.ts';
import { agentEnv } from '../support/agents.js';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { startModel } from '../support/model/server.js';
import { git, readText, scratchFolder } from '../support/scratch.js';
import { BROKEN, FIX, historyOf, projectWith } from './project.js';

test("each of the loop's own caps stops a scripted maker, and nothing is left behind", async () => {
  const TMPDIR = scratchFolder();
  const caps = { turns: 3, stall: 2, cost: 40, time: '2h', tokens: 5_000_000, steps: 50, turnTime: '1s' };
  const donewhen = projectWith(FIX, { loop: { caps }, env: { TMPDIR } });
  const { exitCode, stdout } = await donewhen('brake-test', 'fix');
  expect(stdout).toMatch(/Turn cap: 3 turns\n.*\n {2}✓ Stopped: turn cap, after 3 turns/);
  expect(stdout).toMatch(/Stall cap: 2 turns\n.*\n {2}✓ Stopped: stalled, after 2 turns/);
  expect(stdout).toMatch(/Cost cap: \$40\n.*\n {2}✓ Stopped: cost cap, after 1 turn/);
  expect(stdout).toMatch(/Time cap: 2h, scaled down to 2s\n.*\n {2}✓ Stopped: time cap/);
  expect(stdout).toMatch(/Token cap: 5000000 tokens\n.*\n {2}✓ Stopped: token cap, after 1 turn, \d+ tokens/);
  expect(stdout).toMatch(/50 tool calls a turn, scaled down to 12\n.*\n {2}✓ .* cut short at the cap on tool calls/);
  expect(stdout).toMatch(/Time cap for one turn: 1s\n.*\n {2}✓ .* cut short at the time cap for one turn/);
  expect(exitCode).toBe(0);

  expect(git(donewhen.folder, 'status', '--short')).toBe('');
  expect(readdirSync(TMPDIR)).toEqual([]);
  expect(readdirSync(join(donewhen.env.DONEWHEN_HOME, 'trees'))).toEqual([]);
});

test('a checklist loop is tested with the caps that its run would get, and no cap that it does not have', async () => {
  const folder = scratchFolder({ 'TASKS.md': Array.from({ length: 10 }, (_, n) => `- [ ] Task ${n}\n`).join('') });
  const { trials } = await planBrakeTest(folder, { caps: {}, done: [{ kind: 'checklist', path: 'TASKS.md' }] });
  expect(trials.map(({ title }) => title)).toEqual([
    'Turn cap: 30 turns, scaled down to 12',
    'Stall cap: 3 turns',
    'Cost cap: $25',
    'Time cap: 2h30m, scaled down to 2s',
  ]);
});

test("--agent runs a script of the project with the loop's variables, in a copy", async () => {
  const files = { 'fix.sh': '#!/bin/sh\ntest "$WORD" = given && test -f sum.test.js && echo >> sum.js\n' };
  const donewhen = projectWith(FIX, { files, loop: { agent: { command: './fix.sh' }, env: { WORD: 'given' } } });
  const { exitCode, stdout } = await donewhen('brake-test', 'fix', '--agent');
  expect(stdout).toMatch(/a copy of your project[\s\S]*✓ Stopped: turn cap, after 2 turns/);
  expect(exitCode).toBe(0);
  expect(readText(donewhen.folder, 'sum.js')).toBe(BROKEN);
  expect(await historyOf(donewhen)).toEqual([]);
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
