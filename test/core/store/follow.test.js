import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openActivity } from '../../../src/core/store/activity.ts';
import { followRun, watchRuns } from '../../../src/core/store/follow.ts';
import { listRuns } from '../../../src/core/store/history.ts';
import { sendMessage, watchInbox } from '../../../src/core/store/inbox.ts';
import { journalFile, runFolder } from '../../../src/core/store/paths.ts';
import { scratchFolder, writeFiles } from '../../support/scratch.js';
import { beginRun } from './runs.js';

vi.stubEnv('DONEWHEN_HOME', scratchFolder());
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 10 });

function untilTestEnds() {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  return controller.signal;
}

function follow(folder, signal = untilTestEnds()) {
  const seen = [];
  const follower = { onEvent: ({ type }) => seen.push(type), onActivity: ({ text }) => seen.push(text) };
  return { seen, ended: followRun(folder, follower, signal) };
}

test('following from before the start and replaying afterwards give the same, true order', async () => {
  const root = scratchFolder();
  const live = follow(runFolder(root, 'soon'));
  const run = beginRun(root, { runId: 'soon' });
  const happened = ['run.started'];
  for (const turn of [1, 2]) {
    const log = openActivity(run.folder, turn, String);
    for (const type of ['turn.started', 'notice', 'review.started']) {
      run.journal.append(type === 'notice' ? { type } : { type, turn });
      log.write({ by: 'maker', kind: 'text', text: `said after ${type} ${turn}` });
      happened.push(type, `said after ${type} ${turn}`);
    }
    log.close();
    await eventually(() => live.seen).toEqual(happened);
  }
  run.end();

  const replay = follow(run.folder);
  expect((await live.ended).ending.outcome).toBe('done');
  expect(await replay.ended).toEqual(await live.ended);
  expect([live.seen, replay.seen]).toEqual(Array(2).fill([...happened, 'run.ended']));
});

test('a line that is half written is waited for', async () => {
  const run = beginRun(scratchFolder());
  const { seen } = follow(run.folder);
  const line = Buffer.from(`${JSON.stringify({ type: 'é', seq: 3 })}\n`);
  // The cut is inside the two bytes of "é". The whole line before it shows that the follower has read this far.
  appendFileSync(
    journalFile(run.folder),
    Buffer.concat([Buffer.from('{"type":"whole","seq":2}\n'), line.subarray(0, 10)]),
  );
  await eventually(() => seen).toEqual(['run.started', 'whole']);
  appendFileSync(journalFile(run.folder), line.subarray(10));
  await eventually(() => seen).toEqual(['run.started', 'whole', 'é']);
});

test('a run that nobody is left to end is followed to an interruption', async () => {
  const run = beginRun(scratchFolder());
  run.turn(1, 0.4);
  const { ended } = follow(run.folder);
  run.abandon();
  expect((await ended).ending).toMatchObject({ outcome: 'stopped', reason: 'interrupted', turns: 1, costUsd: 0.4 });
});

test('following stops on its signal', async () => {
  const run = beginRun(scratchFolder());
  expect((await follow(run.folder, AbortSignal.timeout(10)).ended).ending).toBeNull();
  run.end();
});

test('a watcher hears of a start and of an end', async () => {
  const root = scratchFolder();
  let outcomes;
  const look = () => {
    outcomes = listRuns(root).map(({ outcome }) => outcome);
  };
  watchRuns(root, look, untilTestEnds());
  const run = beginRun(root);
  await eventually(() => outcomes).toEqual([null]);
  run.end();
  await eventually(() => outcomes).toEqual(['done']);
});

test('messages arrive once each and in order, past one that is damaged', async () => {
  const folder = scratchFolder();
  const notes = Array.from({ length: 30 }, (_, number) => ({ type: 'note', text: `note ${number}` }));
  const heard = [];
  writeFiles(join(folder, 'inbox'), { '0.json': '{"type":' });
  for (const note of notes.slice(0, 15)) sendMessage(folder, note);
  watchInbox(folder, (message) => heard.push(message), untilTestEnds());
  for (const note of notes.slice(15)) sendMessage(folder, note);
  await eventually(() => heard).toEqual(notes);
  sendMessage(folder, { type: 'cancel' });
  await eventually(() => heard).toEqual([...notes, { type: 'cancel' }]);
});
