// What a report says must be true of the whole job, and of who did what.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { foldRun } from '../../src/core/model/fold.ts';
import { statusLine } from '../../src/core/model/outcome.ts';
import { sendMessage } from '../../src/core/store/inbox.ts';
import { FIXED, fix, SUITE, skip } from '../core/engine/project.js';
import { writeFiles } from '../support/scratch.js';
import { gate, inboxRead, project } from './harness.js';
import { journalOf, runFoldersOf } from './records.js';

const reportOf = async ({ donewhen }) => (await donewhen('report')).stdout.replaceAll('\\', '');

test('the report of an accepted change has the whole diff, the whole cost, the answer and what was accepted', async () => {
  const asks = { write: { 'first.js': '// First.\n' }, costUsd: 0.25, say: 'BLOCKED: Add or subtract?' };
  const subtracts = { write: { 'sum.test.js': SUITE.replace('5)', '-1)') }, costUsd: 0.5 };
  const it = project({ turns: [asks, subtracts], caps: { turns: 1 } });
  await it.run();
  await it.donewhen('continue', '--answer', 'Subtract.');
  const accepted = await it.donewhen.json('accept');
  expect(accepted.ending.outcome).toBe('done');
  expect(statusLine(foldRun(accepted.events))).toBe('$0/$5');

  const report = await reportOf(it);
  for (const part of [
    '3 runs, $0.75 in all',
    'Add or subtract?',
    'Subtract.',
    'You accepted the changes to sum.test.js',
    '+// First.',
  ])
    expect(report).toContain(part);
  expect(report).not.toContain('No files changed');
});

test('a cancel after a fix does not claim that the tests still fail', async () => {
  const it = project({ turns: [{ ...fix, shell: gate() }] });
  const runner = it.start();
  await it.reaches();
  await it.donewhen('cancel');
  await runner.ended;
  expect(await reportOf(it)).toContain("cancelled, and the maker's last changes were not checked");
});

test("a fix by hand during a pause is the person's, and the maker's turn stays failed", async () => {
  const it = project({ turns: [{ shell: gate() }] });
  const runner = it.start();
  await it.pauseAfterGate();
  writeFiles(it.folder, { 'sum.js': FIXED });
  await it.donewhen('continue');
  expect((await runner.ended).outcome).toBe('done');
  const report = await reportOf(it);
  expect(report).toContain('after your own edits during the pause');
  expect(report).not.toContain('Turn 1: Every condition holds');
});

test('a pause that is asked for shows at once, and a note that comes too late is said to be unread', async () => {
  const it = project({ turns: [{ ...fix, shell: gate() }] });
  const runner = it.start();
  await it.reaches();
  await it.donewhen('pause');
  await it.donewhen('note', 'Also trim the input.');
  await inboxRead(it.donewhen);
  expect(await reportOf(it)).toContain('The run pauses after this turn');
  it.open();
  await runner.ended;
  expect(await reportOf(it)).toContain('the maker has not read it');
});

test("a file that is saved during a turn is in neither that turn's count nor its diff", async () => {
  const it = project({ turns: [{ ...fix, shell: gate() }] });
  const runner = it.start();
  await it.reaches();
  writeFiles(it.folder, { 'notes.md': 'Mine.\n' });
  sendMessage(runFoldersOf(it.donewhen).at(-1), { type: 'saved', path: join(it.folder, 'notes.md') });
  await inboxRead(it.donewhen);
  it.open();
  await runner.ended;
  expect((await it.donewhen('logs')).stdout).toMatch(/Changed 1 file[\s\S]*notes\.md.* yours$/m);
  expect((await it.donewhen('diff', '--turn', '1')).stdout.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/sum.js']);
});

test('a run that is killed in its first turn has still taken time, and its start is in local time', async () => {
  const it = project({ turns: [{ shell: gate() }], env: { TZ: 'Asia/Tokyo' } });
  const runner = it.start();
  await it.reaches();
  expect((await it.kill(runner)).workMs).toBeGreaterThan(0);
  const inTokyo = new Date(Date.parse(journalOf(it.donewhen)[0].at) + 9 * 3600_000).toISOString();
  expect(await reportOf(it)).toContain(`at ${inTokyo.slice(0, 10)} ${inTokyo.slice(11, 16)}`);
});

test('once the originals are back, the report says so and offers to continue', async () => {
  const it = project({ turns: [skip], caps: { turns: 1 } });
  expect((await it.run()).ending.reason).toBe('test-change');
  await it.donewhen('restore', '--originals', '--yes');
  const report = await reportOf(it);
  expect(report).toContain('you have put the originals back');
  expect(report.match(/donewhen (accept|continue)/g)).toEqual(['donewhen continue']);
});

test("an exported checklist loop has its run's caps, and not the default ones", async () => {
  const tasks = Array.from({ length: 10 }, (_, n) => `- [ ] Task ${n} \`check: true\`\n`).join('');
  const it = project({ files: { 'TASKS.md': tasks }, done: [{ checklist: 'TASKS.md' }] });
  expect((await it.donewhen('export', 'goal', 'loop')).stdout).toContain('30 turns / 2h30m / $25');
});
