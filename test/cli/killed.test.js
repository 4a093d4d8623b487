import { expect, test, vi } from 'vitest';
import { leasedCopies } from '../faults/records.js';
import { donewhenIn } from '../support/cli.js';
import { isPidAlive } from '../support/programs.js';
import { readText, scratchFolder, scratchRepository } from '../support/scratch.js';

const until = (holds, interval = 50) => vi.waitUntil(holds, { timeout: 60_000, interval });
const project = (loop, files) => scratchRepository({ '.donewhen/a.yaml': JSON.stringify(loop), ...files });

test('a kill while its worktree is being made leaves no copy leased', async () => {
  const root = project({ worktree: true, agent: { command: 'sleep 600' }, done: ['test -f fixed'] });
  const donewhen = donewhenIn(root);
  const runner = donewhen('run', 'a');
  await until(() => leasedCopies(donewhen).length > 0, 1).finally(() => runner.kill('SIGKILL'));
  await expect.poll(() => leasedCopies(donewhen), { timeout: 60_000 }).toEqual([]);
});

test('a killed run is recorded with its spend, and what its maker did to the tests is judged by the next', async () => {
  const outside = scratchFolder({ pid: '' });
  const command = `echo '{"costUsd": 0.3}'; echo true > test.sh; [ -s ${outside}/pid ] && exit; echo $$ > ${outside}/pid; exec sleep 600`;
  const root = project({ agent: { command }, done: ['sh test.sh'] }, { 'test.sh': 'false\n' });
  const donewhen = donewhenIn(root);
  const latest = async () => (await donewhen.json('history')).ending[0];
  const runner = donewhen('run', 'a');
  const isUnderWay = async () => readText(outside, 'pid') && (await latest()).costUsd === 0.3;
  await until(isUnderWay).finally(() => runner.kill('SIGKILL'));

  await until(async () => !(await latest()).live);
  expect(await latest()).toMatchObject({ outcome: 'stopped', reason: 'interrupted', turns: 1, costUsd: 0.3 });
  expect(isPidAlive(readText(outside, 'pid'))).toBe(false);
  const { ending } = await donewhen.json('run', 'a', '--max-turns', '1');
  expect(ending).toMatchObject({ outcome: 'blocked', reason: 'test-change' });
});
