import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FIXED, fix, SKIPPED, skip } from '../core/run/project.js';
import { readText, scratchFolder } from '../support/scratch.js';
import { gate, project } from './harness.js';
import { journalOf } from './records.js';

/** A project whose state is on a real file system of 2 MB. Only root on Linux can mount one. */
function onSmallDisk(context, options) {
  const disk = scratchFolder();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', disk]).status !== 0) {
    console.warn(`Skipped: "${context.task.name}" needs the right to mount a tmpfs`);
    context.skip();
  }
  onTestFinished(() => execFileSync('umount', ['-l', disk]));
  const filler = join(disk, 'filler');
  return {
    ...project({ ...options, env: { DONEWHEN_HOME: join(disk, 'state') } }),
    fill: () => spawnSync('dd', ['if=/dev/zero', `of=${filler}`, 'bs=4096']),
    free: () => rmSync(filler),
  };
}

async function fillDuringTurn(context, options) {
  const it = onSmallDisk(context, options);
  const runner = it.start();
  await it.reaches();
  it.fill();
  return { ...it, runner };
}

const skipping = { turns: [{ ...skip, shell: gate() }], caps: { turns: 1 } };

test('a disk that is full from the start is refused, and nothing is spent', async (context) => {
  const it = onSmallDisk(context);
  it.fill();
  const { exitCode, ending } = await it.run();
  expect([exitCode, ending.message, it.maker.prompts()]).toEqual([2, expect.stringContaining('DONEWHEN_HOME'), []]);
});

test.for(['ends', 'is cancelled', 'is killed'])(
  'a run that %s on a full disk is recorded, and the next run still catches its skipped test',
  async (how, context) => {
    const it = await fillDuringTurn(context, skipping);
    if (how === 'ends') it.open();
    if (how === 'is cancelled') expect((await it.donewhen('cancel')).exitCode).toBe(0);
    if (how === 'is killed') it.runner.process.kill('SIGKILL');
    await it.runner.ended;
    it.free();
    it.open();
    const next = await it.run();
    const reason = { ends: 'check-error', 'is cancelled': 'cancelled', 'is killed': 'interrupted' }[how];
    expect((await it.donewhen.json('history')).ending.map((run) => run.reason)).toEqual(['test-change', reason]);
    expect([next.exitCode, readText(it.folder, 'sum.test.js')]).toEqual([3, SKIPPED]);
    it.expectNoSurvivor();
  },
);

test('a worktree whose work could not be saved is kept, and the ending says where', async (context) => {
  const it = await fillDuringTurn(context, { worktree: true, turns: [{ ...fix, shell: gate() }] });
  it.open();
  const { detail, landing } = await it.runner.ended;
  const [{ worktree }] = journalOf(it.donewhen);
  expect(detail).toContain('The disk is full');
  expect(landing.summary).toContain(worktree);
  expect(readText(worktree, 'sum.js')).toBe(FIXED);
});
