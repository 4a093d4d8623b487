import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentEnv } from '../support/agents.js';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { startModel } from '../support/model/server.js';
import { create, say } from '../support/model/steps.js';
import { readText, scratchRepository } from '../support/scratch.js';

test('a sentence is printed as a loop, saved, and exported again', async () => {
  const donewhen = donewhenIn(scratchRepository());
  const { stdout, exitCode } = await donewhen('goal', 'make check exits 0, or stop after 2 turns', '--save', 'check');
  expect({ stdout, exitCode }).toEqual({
    stdout: 'goal: make check exits 0\ndone:\n  - run: make check\ncaps: { turns: 2 }',
    exitCode: 0,
  });
  expect(readText(donewhen.folder, '.donewhen/check.yaml')).toBe(`${stdout}\n`);
  expect((await donewhen('export', 'goal')).stdout).toContain('`make check` exits 0, or stop after 2 turns');
  expect(await donewhen('export', 'gaol')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('`goal`?') });
});

test('a mood is refused, and nothing is saved', async () => {
  const donewhen = donewhenIn(scratchRepository());
  const { exitCode, ending } = await donewhen.json('goal', 'no more findings', '--save', 'x', '--run');
  expect({ exitCode, code: ending.code }).toEqual({ exitCode: 2, code: 'bad-goal' });
  expect(existsSync(join(donewhen.folder, '.donewhen'))).toBe(false);
});

test('--run shows the loop and then runs it', async () => {
  const model = await startModel({ maker: [create('out.txt', 'ready\n'), say('Written.')] });
  const donewhen = donewhenIn(scratchRepository(), scratchEnv(agentEnv(model, 'claude')));
  const { stdout, exitCode } = await donewhen('goal', 'out.txt contains "ready"', '--run').finally(model.close);
  expect(stdout).toMatch(/^goal: .*\ndone:\n {2}- file: out.txt\n {4}contains: ready\n[\s\S]*Done/);
  expect(exitCode).toBe(0);
});

test('--goal gets its turn beside an --until that already holds', async () => {
  const model = await startModel({ maker: [create('NOTES.md', 'Notes.\n'), say('Written.')] });
  const donewhen = donewhenIn(scratchRepository(), scratchEnv(agentEnv(model, 'claude')));
  const flags = ['--goal', 'Take notes.', '--until', 'node -e 0', '--max-turns', '1'];
  const { ending, stdout } = await donewhen.json('run', ...flags).finally(model.close);
  expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 1 });
  expect(readText(donewhen.folder, 'NOTES.md')).toBe('Notes.\n');
});
