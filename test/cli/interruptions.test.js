import { expect, test } from 'vitest';
import { FIX, historyOf, inBackground, LINGER, projectWith } from './project.js';

// Windows has no signals that one process can send for another to catch.
const SIGNALS = process.platform === 'win32' ? [] : ['SIGINT', 'SIGTERM', 'SIGHUP'];

test.each(SIGNALS)('%s cancels a run, also when it comes twice', async (signal) => {
  const donewhen = projectWith(LINGER);
  const { child, saw } = inBackground(donewhen, 'run', 'fix');
  await saw('Lingering.');
  process.kill(child.pid, signal);
  process.kill(child.pid, signal);
  expect(await child).toMatchObject({ exitCode: 130, stdout: expect.stringContaining('Stopped: cancelled') });
  expect(await historyOf(donewhen)).toMatchObject([{ outcome: 'stopped', reason: 'cancelled' }]);
});

test('a run whose reader has gone still finishes, and is recorded', async () => {
  const donewhen = projectWith(`console.log('chatter\\n'.repeat(5000)); ${FIX}`);
  const { child } = inBackground(donewhen, 'run', 'fix');
  child.stdout.destroy();
  expect(await child).toMatchObject({ exitCode: 0, stderr: '' });
  expect(await historyOf(donewhen)).toMatchObject([{ outcome: 'done' }]);
});

test('after its runner is killed, a run reads as interrupted and the folder can be checked again', async () => {
  const donewhen = projectWith(LINGER);
  const { child, saw } = inBackground(donewhen, 'run', 'fix');
  await saw('Lingering.');
  child.kill('SIGKILL');
  await child;
  expect((await donewhen('logs')).stdout).toContain('Stopped: interrupted');
  expect((await donewhen('check', 'fix')).exitCode).toBe(1);
});
