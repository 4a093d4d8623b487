import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { cliPath, donewhenIn } from '../support/cli.js';
import { git, readText, scratchFolder } from '../support/scratch.js';
import { FIX, historyOf, projectWith } from './project.js';

const donewhen = projectWith(
  `console.log('{"costUsd":0.5}');
  if (turn === 1) {
    fs.writeFileSync('logo.bin', Buffer.from([0, 1, 255, 254]));
    fs.writeFileSync('latin1.txt', Buffer.from('caf\\xe9\\r\\n', 'latin1'));
    fs.renameSync('notes.txt', 'the nötes.txt');
  } else { ${FIX} }`,
  { files: { 'notes.txt': 'Some notes.\n' } },
);
let run;

beforeAll(async () => {
  run = await donewhen('run', 'fix');
  await donewhen('run', 'fix');
  [, { runId: run.id }] = await historyOf(donewhen);
});

test('history lists the runs newest first, as a table and as JSON', async () => {
  expect(await historyOf(donewhen)).toMatchObject([
    { type: 'run.ended', loop: 'fix', outcome: 'done', reason: 'already-passing', turns: 0, costUsd: 0 },
    { reason: 'passed', turns: 2, costUsd: 1, costBasis: 'reported', startedAt: expect.stringMatching(/Z$/) },
  ]);
  expect((await donewhen('history')).stdout).toMatch(
    new RegExp(`\n${run.id} +[\\d-]+ \\d\\d:\\d\\d +fix +Done +2 +\\$1$`),
  );
  expect((await donewhen('history', '--limit', '1')).stdout).toMatch(/already passing.*\nThere are older runs/);
  expect(await historyOf(donewhenIn(scratchFolder(), donewhen.env))).toEqual([]);
});

test('list shows how each loop last ended', async () => {
  expect((await donewhen('list')).stdout).toMatch(/fix +\.donewhen.fix\.yaml +Done: already passing/);
});

test('logs replays a run as it was shown, by the start of its id, and defaults to the latest', async () => {
  expect((await donewhen('logs', run.id.slice(0, -1))).stdout).toBe(run.stdout);
  expect((await donewhen('logs')).stdout).toContain('Done: already passing');
});

test.each([
  ['the whole run', [[]]],
  [
    'turn by turn',
    [
      ['--turn', '1'],
      ['--turn', '2'],
    ],
  ],
])('diff gives patches that git applies byte for byte: %s', async (_, calls) => {
  const clone = scratchFolder();
  git(clone, 'clone', '-q', donewhen.folder, '.');
  const options = { cwd: donewhen.folder, env: donewhen.env, extendEnv: false };
  for (const flags of calls) {
    const patch = join(scratchFolder(), 'patch');
    const bytes = { encoding: 'buffer', stripFinalNewline: false };
    writeFileSync(
      patch,
      (await execa(process.execPath, [cliPath, 'diff', run.id, ...flags], { ...options, ...bytes })).stdout,
    );
    git(clone, 'apply', '--whitespace=nowarn', patch);
  }
  expect(git(clone, 'status', '--short')).toBe(git(donewhen.folder, 'status', '--short'));
  for (const name of ['logo.bin', 'latin1.txt', 'the nötes.txt', 'sum.js']) {
    expect(readFileSync(join(clone, name))).toEqual(readFileSync(join(donewhen.folder, name)));
  }
});

test('diff --stat lists the files, and a turn that the run does not have is refused', async () => {
  const { stdout } = await donewhen('diff', run.id, '--stat');
  expect(stdout).toMatch(/added +logo\.bin +binary[\s\S]*renamed +notes\.txt → the nötes\.txt[\s\S]*\n4 files/);
  expect(await donewhen('diff', run.id, '--turn', '3')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('2 turns'),
  });
  expect(await donewhen('diff')).toMatchObject({ exitCode: 0, stdout: '' });
});

test('report prints Markdown, or writes one page', async () => {
  expect((await donewhen('report', run.id)).stdout).toMatch(/^# .*Done[\s\S]*a \+ b/);
  const out = scratchFolder();
  expect((await donewhen('report', run.id, '--html', join(out, 'new/page.html'))).exitCode).toBe(0);
  expect(readText(out, 'new/page.html')).toMatch(/^<!doctype html>/i);
  expect(await donewhen('report', '--html', out)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('cannot be written'),
  });
});
