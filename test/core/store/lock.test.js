import { once } from 'node:events';
import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { identify } from '../../../src/core/process/identity.ts';
import { listRuns } from '../../../src/core/store/history.ts';
import { lockFolder } from '../../../src/core/store/lock/holders.ts';
import { acquireLock, isRunLive } from '../../../src/core/store/lock.ts';
import { publishUnsaved, unsavedPaths } from '../../../src/core/store/unsaved.ts';
import { bundleProgram } from '../../support/programs.js';
import { readText, scratchFolder, writeFiles } from '../../support/scratch.js';

const home = scratchFolder();
vi.stubEnv('DONEWHEN_HOME', home);
const actor = bundleProgram(new URL('fixtures/actor.js', import.meta.url));

async function startActor(...args) {
  const subprocess = execa(process.execPath, [actor, ...args], { reject: false });
  const kill = async () => {
    subprocess.kill('SIGKILL');
    await subprocess;
  };
  onTestFinished(kill);
  const [said] = await once(subprocess.stdout, 'data');
  return { said: String(said).trim(), pid: subprocess.pid, kill };
}

function plantLock(root, content) {
  writeFiles(lockFolder(root, root), { planted: content });
  return join(lockFolder(root, root), 'planted');
}

test('a work tree has one holder, which the refusal names; another work tree is free', () => {
  const root = scratchFolder();
  const lock = acquireLock(root, root, 'first');
  const refusal = { code: 'locked', message: expect.stringContaining(`Run first (process ${process.pid})`) };
  expect(() => acquireLock(root, root, null)).toThrow(expect.objectContaining(refusal));
  acquireLock(root, scratchFolder(), 'beside').release();
  lock.release();

  const next = acquireLock(root, root, 'next');
  lock.release();
  expect([isRunLive(root, 'first'), isRunLive(root, 'next')]).toEqual([false, true]);
  next.release();
});

test('a suspended holder keeps the lock, and a killed one loses it at once', async () => {
  const root = scratchFolder();
  const { said: runId, pid, kill } = await startActor('run', root);
  process.kill(pid, 'SIGSTOP');
  expect(() => acquireLock(root, root, null)).toThrow(runId);
  await kill();
  expect(listRuns(root)).toMatchObject([{ runId, live: false, reason: 'interrupted', costUsd: 0.25 }]);
  acquireLock(root, root, null).release();
});

test('of those who race for a dead lock, one at a time gets it', async () => {
  const root = scratchFolder({ count: '0' });
  const counts = [1, 1, 1, 2, 2, 5, 10, 20];
  await Promise.all(counts.map((count) => execa(process.execPath, [actor, 'count', root, String(count)])));
  expect(readText(root, 'count')).toBe('42');
});

test.each([
  [
    'whose pid now belongs to another process',
    JSON.stringify({ process: { ...identify(), started: '1' }, runId: 'old' }),
  ],
  ['that a power cut left empty', ''],
])('a lock %s is taken over', (_, content) => {
  const root = scratchFolder();
  plantLock(root, content);
  expect(isRunLive(root, 'old')).toBe(false);
  acquireLock(root, root, null).release();
});

test("another host's lock holds for as long as it is touched", () => {
  const root = scratchFolder();
  const holder = { process: { pid: process.pid, started: '1', host: 'elsewhere' }, workTree: root, runId: 'far' };
  const file = plantLock(root, JSON.stringify(holder));
  expect(() => acquireLock(root, root, null)).toThrow('on elsewhere');
  utimesSync(file, 0, 0);
  acquireLock(root, root, null).release();
});

test('a state folder that cannot be written is refused by name', () => {
  const root = scratchFolder({ file: '' });
  vi.stubEnv('DONEWHEN_HOME', join(root, 'file'));
  onTestFinished(() => vi.stubEnv('DONEWHEN_HOME', home));
  expect(() => acquireLock(root, root, null)).toThrow(/cannot write to .*file.*DONEWHEN_HOME/);
});

test('files count as unsaved, by their real paths too, while the window that has them lives', async () => {
  const folder = scratchFolder({ 'real/a.js': '' });
  symlinkSync('real', join(folder, 'link'));
  const window = await startActor('edit', folder, '/other.js');
  publishUnsaved([join(folder, 'link/a.js')]);
  expect(unsavedPaths()).toEqual(new Set(['/other.js', join(folder, 'link/a.js'), join(folder, 'real/a.js')]));
  await window.kill();
  publishUnsaved([]);
  expect(unsavedPaths()).toEqual(new Set());
});
