import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.js';
import { FIXED, historyOf, projectWith } from './project.js';

test('check exits 1 and names the failing test, then 0 once it is fixed, and records no run', async () => {
  const donewhen = projectWith('');
  const red = await donewhen('check', 'fix');
  expect(red.stdout).toMatch(/✗ node --test[\s\S]*adds[\s\S]*Does not hold\n +Logs /);
  expect(red.exitCode).toBe(1);

  writeFiles(donewhen.folder, { 'sum.js': FIXED });
  const green = await donewhen.json('check', 'fix');
  expect(green.events).toMatchObject([{ type: 'check.ended', v: 1, seq: 1, holds: true }]);
  expect(green.exitCode).toBe(0);
  expect(await historyOf(donewhen)).toEqual([]);
});

test('--only checks one condition, and refuses a name that none has', async () => {
  const donewhen = projectWith('', { loop: { done: ['node --test', { file: 'sum.js', name: 'source' }] } });
  const { exitCode, ending } = await donewhen.json('check', 'fix', '--only', 'source');
  expect(ending.conditions).toMatchObject([{ name: 'source', status: 'holds' }]);
  expect(exitCode).toBe(0);
  expect(await donewhen('check', 'fix', '--only', 'other')).toMatchObject({ exitCode: 2, stdout: '' });
});

test('with no loop it checks the test command of the project', async () => {
  const donewhen = projectWith('', { files: { 'package.json': '{"scripts":{"test":"node --test"}}' } });
  const { exitCode, ending } = await donewhen.json('check');
  expect(ending.conditions).toMatchObject([
    { name: 'npm test', failures: [{ name: expect.stringContaining('adds') }] },
  ]);
  expect(exitCode).toBe(1);
});

test('a command that cannot be started is exit 2, with the error object', async () => {
  const { exitCode, events } = await projectWith('').json('check', '--until', 'no-such-program');
  expect(events).toMatchObject([{ type: 'error', message: expect.stringContaining('no-such-program') }]);
  expect(exitCode).toBe(2);
});
