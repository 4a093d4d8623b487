import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { secretMasker } from '../../../src/core/process/secrets.ts';
import { openActivity, readActivity } from '../../../src/core/store/activity.ts';
import { listRuns } from '../../../src/core/store/history.ts';
import { newRunId } from '../../../src/core/store/ids.ts';
import { openJournal, readJournal, readRun } from '../../../src/core/store/journal.ts';
import { activityFile, journalFile, runFolder } from '../../../src/core/store/paths.ts';
import { bundleProgram } from '../../support/programs.js';
import { scratchFolder } from '../../support/scratch.js';
import { beginRun } from './runs.js';

const home = join(scratchFolder(), 'state');
vi.stubEnv('DONEWHEN_HOME', home);
const say = (text) => ({ by: 'maker', kind: 'text', text });

test('ids sort in the order they were made', () => {
  const ids = Array.from({ length: 200 }, newRunId);
  expect([...new Set(ids)].sort()).toEqual(ids);
  expect(ids[0]).toMatch(/^[0-9a-z]{11}$/);
});

test('events are numbered and read back, those of an unknown type too', () => {
  const run = beginRun(scratchFolder());
  const event = run.journal.append({ type: 'from.the.future', text: 'two\nlines 😀' });
  run.end();
  expect(event).toMatchObject({ v: 1, seq: 2, at: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect(readJournal(run.folder)[1]).toEqual(event);
  expect(readRun(run.folder).ending.outcome).toBe('done');
  expect(readdirSync(run.folder)).toEqual(['journal.jsonl']);
});

test('a journal cut at any byte never reads as done, and can be carried on', () => {
  const root = scratchFolder();
  const run = beginRun(root);
  run.turn(1, 0.5);
  run.end();
  const whole = readFileSync(journalFile(run.folder));
  for (let length = 0; length < whole.length; length += 7) {
    writeFileSync(journalFile(run.folder), whole.subarray(0, length));
    const reasons = length > whole.indexOf('\n') ? ['interrupted'] : [];
    expect(listRuns(root).map(({ reason }) => reason)).toEqual(reasons);
    expect(readRun(run.folder)?.ending.reason).toBe(reasons[0]);

    const journal = openJournal(run.folder);
    const added = journal.append({ type: 'notice', text: 'after' });
    journal.close();
    expect(readJournal(run.folder).at(-1)).toEqual(added);
  }
});

test('lines of rubbish are passed over', async () => {
  const rubbish = fc.oneof(fc.uint8Array(), fc.json(), fc.constant('\0'.repeat(100)));
  const isIgnored = (junk) => {
    const root = scratchFolder();
    const run = beginRun(root);
    run.turn(1, 0.5);
    run.abandon();
    appendFileSync(journalFile(run.folder), Buffer.concat([Buffer.from(junk), Buffer.from('\n')]));
    expect(readJournal(run.folder)).toHaveLength(3);
    expect(listRuns(root)).toMatchObject([{ reason: 'interrupted', turns: 1, costUsd: 0.5 }]);
  };
  await fc.assert(fc.property(rubbish, isIgnored), { seed: 1, numRuns: 60 });
});

test('an event that finds no room leaves no part of itself, and the ending is still written', async () => {
  const root = scratchFolder();
  const actor = bundleProgram(new URL('fixtures/actor.js', import.meta.url));
  const { stdout } = await execa('sh', [
    '-c',
    'ulimit -f 600; exec "$@"',
    'sh',
    process.execPath,
    actor,
    'overflow',
    root,
  ]);
  const lines = readFileSync(journalFile(runFolder(root, stdout)), 'utf8')
    .trimEnd()
    .split('\n');
  expect(lines.map((line) => JSON.parse(line).type)).toEqual(['run.started', 'notice', 'run.ended']);
});

test('activity is appended to, without secrets', () => {
  const { folder, end } = beginRun(scratchFolder());
  for (const text of ['one', 'key made-up-value']) {
    const log = openActivity(folder, 1, secretMasker([{ API_KEY: 'made-up-value' }]));
    log.write(say(text));
    log.close();
  }
  end();
  expect(readActivity(folder, 1)).toEqual([say('one'), say('key [masked API_KEY]')]);
  expect(readActivity(folder, 2)).toEqual([]);
});

test('a flood of activity keeps its head and tail, and counts the rest', () => {
  const folder = scratchFolder();
  const log = openActivity(folder, 1, String);
  for (let line = 0; line < 50_000; line++) log.write(say(`${line} ${'x'.repeat(1000)}`));
  log.close();
  const texts = readActivity(folder, 1).map(({ text }) => text);
  const kept = texts.filter((text) => !text.startsWith('['));
  expect([kept[0], kept.at(-1)].map(Number.parseFloat)).toEqual([0, 49_999]);
  expect(texts).toContain(`[${50_000 - kept.length} lines left out]`);
  expect(statSync(activityFile(folder, 1)).size).toBeLessThan(5_000_000);
});

test('all that is kept is private to its owner', () => {
  const run = beginRun(scratchFolder());
  openActivity(run.folder, 1, String).close();
  const paths = ['', ...readdirSync(home, { recursive: true })];
  expect(paths.filter((path) => statSync(join(home, path)).mode & 0o077)).toEqual([]);
  run.end();
});
