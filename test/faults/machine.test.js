import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { FIXED, fix, SKIPPED, skip } from '../core/engine/project.js';
import { git, readText, scratchFolder, writeFiles } from '../support/scratch.js';
import { gate, project, until } from './harness.js';
import { runFoldersOf, treeFoldersOf } from './records.js';

const DAY_MS = 86_400_000;
const SHIFTED_CLOCK = {
  NODE_OPTIONS: `--require "${fileURLToPath(new URL('fixtures/shifted-clock.cjs', import.meta.url))}"`,
};
const history = async ({ donewhen }) => (await donewhen.json('history')).ending;

test('a runner that is suspended and resumed finishes its run', async () => {
  const it = project({ turns: [{ ...fix, shell: gate() }] });
  const runner = it.start();
  await it.reaches();
  runner.process.kill('SIGSTOP');
  it.open();
  expect(await history(it)).toMatchObject([{ live: true, outcome: null }]);
  runner.process.kill('SIGCONT');
  expect((await runner.ended).outcome).toBe('done');
});

test('Ctrl-Z suspends the maker too, which cannot be metered meanwhile, and both go on when resumed', async () => {
  const it = project({ turns: [{ ...fix, shell: gate() }] });
  const runner = it.start();
  await it.reaches();
  const stateOf = (pid) => execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).trim()[0];
  runner.process.kill('SIGTSTP');
  await until(() => [runner.process.pid, readText(it.out, 'pids').trim()].every((pid) => stateOf(pid) === 'T'));
  it.open();
  runner.process.kill('SIGCONT');
  expect((await runner.ended).outcome).toBe('done');
});

test('a runner that stays suspended past its time cap is ended with all that it started', async () => {
  const it = project({ done: [gate()], caps: { time: '5s' } });
  const runner = it.start();
  await it.reaches();
  runner.process.kill('SIGSTOP');
  const ending = await until(() => it.endings()[0]);
  expect(ending).toMatchObject({ reason: 'interrupted', summary: expect.stringContaining('suspended') });
  expect((await runner.process).signal).toBe('SIGKILL');
  it.expectNoSurvivor();
});

test.each([2, -2])(
  'a clock that jumps by %i days ends no run, and the latest run is still the latest',
  async (days) => {
    const it = project({ env: SHIFTED_CLOCK, turns: [{ shell: gate() }, { say: 'BLOCKED: Why?' }, fix] });
    writeFiles(it.out, { shift: '0', next: String(days * DAY_MS) });
    const runner = it.start();
    await it.reaches();
    renameSync(join(it.out, 'next'), join(it.out, 'shift'));
    it.open();
    const { reason, workMs } = await runner.ended;
    expect([reason, workMs > 0 && workMs < DAY_MS]).toEqual(['question', true]);
    await it.donewhen('continue', '--answer', 'Because.');
    expect((await history(it)).map((run) => run.reason)).toEqual(['passed', 'question']);
  },
);

test('a pause that is forgotten for a day ends the run', async () => {
  const it = project({ env: SHIFTED_CLOCK, turns: [{ shell: gate() }] });
  writeFiles(it.out, { shift: '0', next: String(DAY_MS) });
  const runner = it.start();
  await it.pauseAfterGate();
  renameSync(join(it.out, 'next'), join(it.out, 'shift'));
  expect(await runner.ended).toMatchObject({ reason: 'cancelled', turns: 1 });
});

test('a journal whose last line is torn gets its ending, and its run can be continued', async () => {
  const it = project({ turns: [{ costUsd: 0.25, shell: gate() }, fix] });
  const runner = it.start();
  await it.reaches();
  await until(async () => (await history(it))[0].costUsd === 0.25);
  appendFileSync(join(runFoldersOf(it.donewhen)[0], 'journal.jsonl'), '{"type":"run.ended","outcome":"done","rea');
  await it.kill(runner);
  expect(await history(it)).toMatchObject([{ outcome: 'stopped', reason: 'interrupted', costUsd: 0.25 }]);
  expect((await it.donewhen.json('continue')).ending.outcome).toBe('done');
  it.expectNoSurvivor();
});

test('a second run in the same tree is refused, with the way to stop the first, which goes on', async () => {
  const it = project({ turns: [{ ...fix, shell: gate() }] });
  const runner = it.start();
  await it.reaches();
  const { exitCode, ending } = await it.run();
  expect([exitCode, ending.code, ending.message]).toEqual([2, 'locked', expect.stringContaining('donewhen cancel')]);
  it.open();
  expect((await runner.ended).outcome).toBe('done');
  expect(await history(it)).toHaveLength(1);
});

test('without git, a run is refused with what to install, and leaves no lock', async () => {
  const bin = scratchFolder();
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync('/bin/sh', join(bin, 'sh'));
  const it = project({ turns: [fix] });
  const { PATH } = it.donewhen.env;
  it.donewhen.env.PATH = bin;
  const { exitCode, ending } = await it.run();
  expect([exitCode, ending.message]).toEqual([2, expect.stringContaining('Install git')]);
  it.donewhen.env.PATH = PATH;
  expect((await it.run()).exitCode).toBe(0);
});

/** Overwrites every object in the snapshot store. */
function corruptStore({ donewhen }) {
  const [tree] = treeFoldersOf(donewhen);
  const objects = readdirSync(tree, { recursive: true }).filter((name) => /objects\/\w\w\/\w{38}$/.test(name));
  expect(objects).not.toEqual([]);
  for (const file of objects.map((name) => join(tree, name))) {
    chmodSync(file, 0o600);
    writeFileSync(file, 'Not an object.');
  }
}

async function expectHeldUntilAccepted({ run, donewhen }) {
  const { ending } = await run();
  expect(ending.reason ?? ending.message).toMatch(/^test-change$|are damaged.*donewhen accept/);
  expect((await donewhen.json('accept')).ending).toMatchObject({ outcome: 'done' });
}

test('a store that was corrupted between runs is mended, and the next run can be restored', async () => {
  const it = project({ turns: [{}, fix], caps: { turns: 1 } });
  await it.run();
  corruptStore(it);
  expect((await it.run()).ending.outcome).toBe('done');
  await it.donewhen('restore', '--turn', '0', '--yes');
  expect(git(it.folder, 'status', '--short')).toBe('');
});

test('a store that is corrupted between runs does not turn a skipped test into a pass', async () => {
  const it = project({ turns: [skip], caps: { turns: 1 } });
  await it.run();
  corruptStore(it);
  await expectHeldUntilAccepted(it);
});

test.each([
  ['corrupted', corruptStore],
  ['deleted', ({ donewhen }) => rmSync(join(treeFoldersOf(donewhen)[0], 'snapshots'), { recursive: true })],
])('a store that is %s during a run gives no false pass, and no file is lost', async (_, damage) => {
  const it = project({ turns: [{ write: { ...skip.write, 'new.js': FIXED }, shell: gate() }], caps: { turns: 1 } });
  const runner = it.start();
  await it.reaches();
  damage(it);
  it.open();
  expect(['check-error', 'test-change']).toContain((await runner.ended).reason);
  expect([readText(it.folder, 'sum.test.js'), readText(it.folder, 'new.js')]).toEqual([SKIPPED, FIXED]);
  await expectHeldUntilAccepted(it);
});
