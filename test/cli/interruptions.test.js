import { execa } from 'execa';
import { expect, test } from 'vitest';
import { cliPath } from '../support/cli.js';
import { needs } from '../support/toolchains.js';
import { FIX, historyOf, inBackground, LINGER, projectWith } from './project.js';

test.for(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s cancels a run, also when it comes twice', async (signal, context) => {
  context.skip(process.platform === 'win32', 'Windows has no signal that one process can send and another catch');
  const donewhen = projectWith(LINGER);
  const { child, saw } = inBackground(donewhen, 'run', 'fix');
  await saw('Lingering.');
  process.kill(child.pid, signal);
  process.kill(child.pid, signal);
  expect(await child).toMatchObject({ exitCode: 130, stdout: expect.stringContaining('Stopped: cancelled') });
  expect(await historyOf(donewhen)).toMatchObject([{ outcome: 'stopped', reason: 'cancelled' }]);
});

/** Runs its arguments in a terminal, closes that once the maker has spoken, and prints the exit code and all it saw. */
const HANG_UP = `
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
seen = b''
while b'Lingering.' not in seen: seen += os.read(terminal, 4096)
os.close(terminal)
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), seen)`;

test('a terminal gets colour, and closing it cancels the run without a crash', async (context) => {
  context.skip(process.platform === 'win32', 'Python has no pseudoterminals on Windows');
  needs(context, 'python');
  const donewhen = projectWith(LINGER);
  const options = { cwd: donewhen.folder, env: donewhen.env, extendEnv: false };
  const { stdout } = await execa('python3', ['-c', HANG_UP, process.execPath, cliPath, 'run', 'fix'], options);
  expect(stdout).toMatch(/^130 .*\\x1b\[1mTurn 1/);
  expect(await historyOf(donewhen)).toMatchObject([{ reason: 'cancelled' }]);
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
