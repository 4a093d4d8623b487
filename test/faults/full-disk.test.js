import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FIXED, fix, SKIPPED, skip } from '../core/engine/project.js';
import { donewhenIn } from '../support/cli.js';
import { readText, scratchFolder } from '../support/scratch.js';
import { gate, gatedInSwap, project } from './harness.js';
import { journalOf } from './records.js';

/** A real file system, of 2 MB by default. Only root on Linux can mount one. */
function smallDisk(context, size = '2m') {
  const disk = scratchFolder();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs', disk]).status !== 0) {
    console.warn(`Skipped: "${context.task.name}" needs the right to mount a tmpfs`);
    context.skip();
  }
  onTestFinished(() => execFileSync('umount', ['-l', disk]));
  const filler = join(disk, 'filler');
  return {
    disk,
    fill: () => spawnSync('dd', ['if=/dev/zero', `of=${filler}`, 'bs=4096']),
    free: () => rmSync(filler),
  };
}

function withStateOnSmallDisk(context, options) {
  // No copy is made on a disk that has less than 256 MiB free.
  const small = smallDisk(context, options?.worktree ? '260m' : undefined);
  return { ...small, ...project({ ...options, env: { DONEWHEN_HOME: join(small.disk, 'state') } }) };
}

async function fillDuringTurn(context, options) {
  const it = withStateOnSmallDisk(context, options);
  const runner = it.start();
  await it.reaches();
  it.fill();
  return { ...it, runner };
}

const skipping = { turns: [{ ...skip, shell: gate() }], caps: { turns: 1 } };

test('a disk that is full from the start is refused, and nothing is spent', async (context) => {
  const it = withStateOnSmallDisk(context);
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

test("a swap that a full disk keeps from being undone is undone later, and the test is still the maker's", async (context) => {
  const { disk, fill, free } = smallDisk(context);
  const it = project(gatedInSwap(skip));
  const folder = join(disk, 'project');
  cpSync(it.folder, folder, { recursive: true });
  const donewhen = donewhenIn(folder, it.donewhen.env);
  const first = donewhen.json('run', 'loop');
  await it.reaches();
  fill();
  it.open();
  expect((await first).ending.detail).toContain('The disk is full');
  free();
  expect((await donewhen.json('run', 'loop')).ending.reason).toBe('test-change');
  expect(readText(folder, 'sum.test.js')).toBe(SKIPPED);
});

test('a worktree whose work could not be saved is kept, and the ending says where', async (context) => {
  const it = await fillDuringTurn(context, { worktree: true, turns: [{ ...fix, shell: gate() }] });
  it.open();
  const { detail, landing } = await it.runner.ended;
  const [{ worktree }] = journalOf(it.donewhen);
  expect(detail).toContain('The disk is full');
  expect(landing.summary).toContain(worktree);
  expect(readText(worktree, 'sum.js')).toBe(FIXED);
});
