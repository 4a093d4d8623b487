import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { test, vi } from 'vitest';
import { recover } from '../../../src/core/engine/recovery/recover.ts';
import { readJson } from '../../../src/core/store/files.ts';
import { listRuns } from '../../../src/core/store/history.ts';
import { readJournal, readRun } from '../../../src/core/store/journal.ts';
import { reaperFile } from '../../../src/core/store/lock/holders.ts';
import { acquireLock, isRunLive } from '../../../src/core/store/lock.ts';
import { runFolder } from '../../../src/core/store/paths.ts';
import { leaseCopy } from '../../../src/core/workspace/copies/pool.ts';
import { readSnapshots } from '../../../src/core/workspace/reader.ts';
import { bundleProgram, isPidAlive } from '../../support/programs.js';
import { git, gitEnv, readText, scratchFolder, scratchRepository } from '../../support/scratch.js';

for (const [name, value] of Object.entries({ ...gitEnv, DONEWHEN_HOME: scratchFolder() })) vi.stubEnv(name, value);
const program = bundleProgram(new URL('fixtures/runner.js', import.meta.url));
const until = (holds) => vi.waitUntil(holds, { timeout: 60_000, interval: 25 });

/** A runner in its second turn, with a child, a stray, and the maker's test file swapped for the original. */
async function startRunner({ onTestFinished }, options = {}) {
  const root = scratchRepository({ 'test.txt': 'original\n' });
  const runner = execa(process.execPath, [program, JSON.stringify({ root, ...options })], {
    detached: true,
    reject: false,
  });
  onTestFinished(() => void runner.kill('SIGKILL'));
  const said = JSON.parse((await once(runner.stdout, 'data'))[0]);
  const reaperPid = readJson(reaperFile(root, said.runId))?.pid;
  const run = { root, runner, reaperPid, folder: runFolder(root, said.runId), ...said };
  return { ...run, over: () => until(() => !isRunLive(root, said.runId)) };
}

async function killBoth({ runner, reaperPid }) {
  process.kill(reaperPid, 'SIGKILL');
  runner.kill('SIGKILL');
  await runner;
  await until(() => !isPidAlive(reaperPid));
}

async function expectClearedUp(expect, { root, folder, pids, workTree }) {
  expect(pids.filter(isPidAlive)).toEqual([]);
  const endings = readJournal(folder).filter(({ type }) => type === 'run.ended');
  expect(endings).toMatchObject([
    { outcome: 'stopped', reason: 'interrupted', turns: 2, costUsd: 0.75, changes: { count: 1 } },
  ]);
  expect(String(await readSnapshots(root).readFile(endings[0].snapshot, 'test.txt'))).toBe("the maker's\n");
  expect(readText(root, 'test.txt')).toBe(workTree === root ? "the maker's\n" : 'original\n');
  acquireLock(root, workTree, null).release();
}

test.concurrent.for([
  ['the runner', 1],
  ["the runner's whole group", -1],
])('the reaper clears up when %s is killed', async ([, sign], context) => {
  const run = await startRunner(context);
  context.expect(readText(run.root, 'test.txt')).toBe('original\n');
  process.kill(sign * run.runner.pid, 'SIGKILL');
  await run.over();
  await expectClearedUp(context.expect, run);
  await until(() => !isPidAlive(run.reaperPid));
});

test.concurrent('with the reaper dead too, the run is not live, and racing commands recover it once', async (context) => {
  const run = await startRunner(context);
  await killBoth(run);
  context.expect(listRuns(run.root)).toMatchObject([{ live: false, reason: 'interrupted', costUsd: 0.75 }]);
  context.expect(run.pids.filter(isPidAlive)).toEqual(run.pids);
  await Promise.all([recover(run.root), recover(run.root), recover(run.root)]);
  await expectClearedUp(context.expect, run);
});

test.concurrent('a command that follows a kill at once waits for the clearing up', async (context) => {
  const run = await startRunner(context);
  run.runner.kill('SIGKILL');
  await run.runner;
  await recover(run.root);
  await expectClearedUp(context.expect, run);
});

test.concurrent("a killed run's copy is freed, and its work kept on a branch", async (context) => {
  const run = await startRunner(context, { inWorktree: true });
  run.runner.kill('SIGKILL');
  await run.over();
  await expectClearedUp(context.expect, run);
  const name = context.expect.stringMatching(/^donewhen\/.*-unfinished$/);
  context.expect(readRun(run.folder).ending.landing).toMatchObject({ result: 'kept', branch: name });
  const { branch } = readRun(run.folder).ending.landing;
  context.expect(git(run.root, 'show', `${branch}:test.txt`)).toBe("the maker's");
  context.expect(leaseCopy(run.root).path).toBe(run.workTree);
});

test.concurrent('a runner that stays suspended past its time is killed', async (context) => {
  const run = await startRunner(context, { allowMs: 1000 });
  run.runner.kill('SIGSTOP');
  context.expect((await run.runner).signal).toBe('SIGKILL');
  await run.over();
  await expectClearedUp(context.expect, run);
  context.expect(readRun(run.folder).ending.detail).toMatch(/suspended/);
});

test.concurrent('a runner that sleeps along with its reaper, as a laptop does, is left alone', async (context) => {
  const run = await startRunner(context, { allowMs: 1000 });
  for (const pid of [run.reaperPid, run.runner.pid]) process.kill(pid, 'SIGSTOP');
  await sleep(3500);
  for (const pid of [run.reaperPid, run.runner.pid]) process.kill(pid, 'SIGCONT');
  await sleep(1000);
  await recover(run.root);
  context.expect([run.runner.pid, ...run.pids].map(isPidAlive)).toEqual([true, true, true]);
  run.runner.kill('SIGKILL');
  await run.over();
});

test.concurrent('a dismissed reaper goes, and takes any forgotten child with it', async (context) => {
  const run = await startRunner(context, { dismiss: true });
  context.expect((await run.runner).exitCode).toBe(0);
  context.expect(run.pids.filter(isPidAlive)).toEqual([]);
  context.expect([isRunLive(run.root, run.runId), readRun(run.folder).ending.outcome]).toEqual([false, 'done']);
});
