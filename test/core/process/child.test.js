import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { startChild } from '../../../src/core/process/child.ts';
import { onLines } from '../../../src/core/process/lines.ts';
import { localSupervisor } from '../../../src/core/process/supervisor.ts';
import { processTree } from '../../../src/core/process/tree/end.ts';
import { watchFamily } from '../../../src/core/process/tree/family.ts';
import { parsePs, psTable } from '../../../src/core/process/tree/ps.ts';
import { bundleProgram, isPidAlive } from '../../support/programs.js';
import { scratchFolder } from '../../support/scratch.js';

const env = { PATH: process.env.PATH, NODE: process.execPath };
const start = (argv, more) => startChild({ argv, cwd: scratchFolder(), env, supervisor: localSupervisor(), ...more });
const firstLine = (child) => new Promise((resolve) => onLines(child.stdout, resolve));
const node = (script, more) => start([process.execPath, '-e', script], more);
const detach = (options) =>
  `const c = require('child_process').spawn('/bin/sleep', ['600'], { detached: true, ${options} }); c.unref(); console.log(c.pid);`;

const STRAYS = {
  'is in the background': 'sleep 600 & echo $!',
  'has its output redirected': 'sleep 600 >/dev/null 2>&1 & echo $!',
  'was forked twice': '( (sleep 600 & echo $!) & wait )',
  'has a process group of its own': 'set -m; sleep 600 & echo $!',
  'cleared its environment': 'env -i /bin/sleep 600 & echo $!',
  'is suspended': 'sleep 600 & kill -STOP $!; echo $!',
  'has a session of its own': `"$NODE" -e "${detach("stdio: 'inherit'")}"`,
  'ignores TERM': "trap '' TERM; sleep 600 & echo $!",
  ...(process.platform === 'linux' && {
    'left both its session and its environment': 'setsid env -i /bin/sleep 600 >/dev/null 2>&1 & echo $!',
    'is a daemon with no parent, session, environment or open file of ours': `"$NODE" -e "${detach("env: {}, stdio: 'ignore'")} process.exit()" 10<&-`,
  }),
};

describe.concurrent.each(Object.entries(STRAYS))('a descendant that %s', (_, command) => {
  test('is gone after a clean exit', async ({ expect }) => {
    const child = start({ command });
    const pid = await firstLine(child);
    expect(await child.ended).toEqual({ exitCode: 0, signal: null });
    expect(isPidAlive(pid)).toBe(false);
  });

  test('is gone after a stop', async ({ expect }) => {
    const child = start({ command: `${command}; sleep 600` });
    const pid = await firstLine(child);
    expect(isPidAlive(pid)).toBe(true);
    await child.stop();
    expect([isPidAlive(pid), isPidAlive(child.pid)]).toEqual([false, false]);
  });
});

test('a descendant with nothing but its parent to tell it by is gone after a stop', async () => {
  const child = node(`${detach("env: {}, stdio: 'ignore'")} setInterval(() => {}, 1000)`);
  const pid = await firstLine(child);
  await child.stop({ signal: 'SIGINT', graceMs: 60_000 });
  expect(isPidAlive(pid)).toBe(false);
  expect((await child.ended).signal).toBe('SIGINT');
});

test.runIf(process.platform === 'linux')(
  "such a daemon is found by its supervisor's marker alone, as after a kill",
  async () => {
    const supervisor = localSupervisor();
    const child = start(
      { command: `"$NODE" -e "${detach("env: {}, stdio: 'ignore'")}" 10<&-; sleep 600` },
      { supervisor },
    );
    const pid = await firstLine(child);
    await processTree(localSupervisor().marker, []).end();
    expect(isPidAlive(pid)).toBe(true);
    await processTree(supervisor.marker, []).end();
    expect(isPidAlive(pid)).toBe(false);
    await child.ended;
  },
);

test('by ps alone, a descendant that was seen once is still known when it has no parent and shows no marks', async () => {
  const script = `${detach("env: {}, stdio: 'ignore'")} process.stdin.on('data', () => process.exit())`;
  const parent = spawn(process.execPath, ['-e', script], { detached: true });
  const pid = Number(await firstLine(parent));
  const find = watchFamily(psTable, crypto.randomUUID(), [parent.pid]);
  find();
  parent.stdin.write('go');
  await once(parent, 'exit');
  const { pids } = find();
  process.kill(pid);
  expect(pids).toEqual([pid]);
});

test('a process that starts as its parent exits is found every time', async () => {
  const pids = [];
  for (let round = 0; round < 40; round++) {
    const child = start({ command: 'set -m; (exec sleep 600) >/dev/null 2>&1 & echo $!' });
    pids.push(await firstLine(child));
    await child.ended;
  }
  expect(pids.filter(isPidAlive)).toEqual([]);
});

test('one child ending leaves the others of its supervisor alone', async () => {
  const supervisor = localSupervisor();
  const first = start({ command: 'read line' }, { supervisor, keepStdinOpen: true });
  const server = start({ command: STRAYS['has a session of its own'].concat('; sleep 600') }, { supervisor });
  const pid = await firstLine(server);
  first.stdin.end('go\n');
  expect((await first.ended).exitCode).toBe(0);
  expect([isPidAlive(pid), isPidAlive(server.pid)]).toEqual([true, true]);
  await server.stop();
  expect(isPidAlive(pid)).toBe(false);
});

test('the children of a nested Donewhen that was killed belong to the outer child too', async () => {
  const program = bundleProgram(new URL('fixtures/nested.js', import.meta.url));
  const child = start([process.execPath, program]);
  const pid = await firstLine(child);
  expect((await child.ended).signal).toBe('SIGKILL');
  expect(isPidAlive(pid)).toBe(false);
});

test('a polite stop lets the child finish by itself', async () => {
  const child = node("console.log('up'); process.stdin.on('data', () => process.exit(7))", { keepStdinOpen: true });
  await once(child.stdout, 'data');
  await child.stop({ ask: () => child.stdin.write('stop'), graceMs: 60_000 });
  expect((await child.ended).exitCode).toBe(7);
});

test('a pipe that something out of reach holds open does not keep it from ending', async () => {
  const unmarked = process.platform === 'linux' ? ['prlimit', '--locks=unlimited'] : [];
  const child = start([...unmarked, process.execPath, '-e', detach("env: {}, stdio: 'inherit'")]);
  const pid = await firstLine(child);
  try {
    expect((await child.ended).exitCode).toBe(0);
  } finally {
    if (isPidAlive(pid)) process.kill(Number(pid));
  }
});

test('the supervisor hears of the group and of its end', async () => {
  const heard = [];
  const track = (pid) => {
    heard.push(pid);
    return () => heard.push('gone');
  };
  const child = start(['true'], { supervisor: { ...localSupervisor(), track } });
  await child.ended;
  expect(heard).toEqual([child.pid, 'gone']);
});

test.each([
  [['no-such-program'], {}, 'no-such-program was not found'],
  [['./plain'], { cwd: scratchFolder({ plain: '' }) }, './plain is not executable'],
  [['true'], { cwd: '/no/such/folder' }, 'the folder /no/such/folder does not exist'],
  [['echo', 'a\0b'], {}, 'null byte'],
  [['echo', 'x'.repeat(4_000_000)], {}, 'longer than this system allows'],
])('a child that cannot start says why (%#)', async (argv, more, why) => {
  const child = start(argv, more);
  expect(await child.ended).toEqual({ exitCode: null, signal: null, startError: expect.stringContaining(why) });
  await child.stop();
});

test('ps, which stands in for /proc on macOS, gives the parent, group and marks of a child', async () => {
  const supervisor = localSupervisor();
  const child = start(['sleep', '600'], { supervisor });
  const row = psTable().find(({ pid }) => pid === child.pid);
  await child.stop();
  expect(row).toMatchObject({ parent: process.pid, group: child.pid });
  expect(row.marks().text).toContain(supervisor.marker);
  expect(parsePs('  12  1  12 Z+   Sat Jan  2 09:05:07 2027 (gone)\nnonsense')).toEqual([]);
});
