import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { readText, scratchFolder, writeFiles } from '../support/scratch.js';

const scripts = { test: 'node --test', lint: 'eslint .', build: 'node build.js' };
const NODE_PROJECT = { 'package.json': JSON.stringify({ scripts }), 'package-lock.json': '{}' };
const FILE = '.donewhen/tests.yaml';

test('init writes a valid loop from the project, whose hints are valid too once uncommented', async () => {
  const donewhen = donewhenIn(scratchFolder(NODE_PROJECT));
  expect(await donewhen('init')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('donewhen run tests') });
  const text = readText(donewhen.folder, FILE);
  expect(parse(text)).toEqual({
    done: [{ run: 'npm test' }, { run: 'npm run lint' }],
    caps: { turns: 4, cost: 5, time: '30m', stall: 3 },
  });

  const uncommented = text.replace(/# (?=- | *\w+: )/g, '');
  expect(parse(uncommented)).toMatchObject({
    done: [{}, {}, { run: 'npm run build' }, { atLeast: '80%' }],
    worktree: true,
  });
  writeFiles(donewhen.folder, { '.donewhen/more.yaml': uncommented });
  expect(await donewhen.json('validate')).toMatchObject({ exitCode: 0, ending: [] });
});

test('init never overwrites, and keeps to the loops folder', async () => {
  const donewhen = donewhenIn(scratchFolder({ ...NODE_PROJECT, [FILE]: 'mine' }));
  expect(await donewhen('init')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('already a loop') });
  expect((await donewhen('init', '../outside')).exitCode).toBe(2);
  expect(readText(donewhen.folder, FILE)).toBe('mine');
});

test('where nothing is detected, init leaves a blank that cannot run until it is filled in', async () => {
  const donewhen = donewhenIn(scratchFolder());
  expect(await donewhen('init', 'mine')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Fill in') });
  expect(await donewhen('validate', 'mine')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/mine\.yaml:\d+:\d+/),
  });
});

test('validate gives advice with its fix and exit 0, and errors with their place and exit 2', async () => {
  const files = {
    '.donewhen/weak.yaml': 'done:\n  - run: npm test || true\n',
    'bad.yaml': 'done: [make]\ncaps:\n  trns: 3\n',
  };
  const donewhen = donewhenIn(scratchFolder(files));
  const weak = await donewhen('validate');
  expect(weak.stdout).toMatch(/weak\.yaml:2:\d+: .*\n +Fix: /);
  expect(weak.exitCode).toBe(0);
  expect((await donewhen.json('validate', 'weak')).ending).toMatchObject([{ severity: 'advice', line: 2 }]);

  expect(await donewhen('validate', 'weak', 'bad.yaml')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/bad\.yaml:3:3: .*turns/),
  });
  expect((await donewhen.json('validate', 'bad.yaml')).events).toMatchObject([{ type: 'error', code: 'bad-loop' }]);
});

test("list has the folder's loops and the personal ones", async () => {
  const env = scratchEnv();
  writeFiles(join(env.DONEWHEN_HOME, 'loops'), { 'everywhere.yml': 'done: [make]' });
  const donewhen = donewhenIn(scratchFolder({ [FILE]: 'done: [make]' }), env);
  expect((await donewhen('list')).stdout).toMatch(/\ntests .*\neverywhere .*\(personal\)/);
  expect((await donewhen.json('list')).ending).toMatchObject([
    { name: 'tests' },
    { name: 'everywhere', personal: true },
  ]);
});
