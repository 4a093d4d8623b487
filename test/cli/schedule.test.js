import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { loadLoop } from '../../src/core/config/load.ts';
import { frozenLoop } from '../../src/core/engine/frozen-loop.ts';
import { enabledSchedules, giveConsent } from '../../src/core/features/schedules/enabled.ts';
import { listRuns } from '../../src/core/store/history.ts';
import { shortHash } from '../../src/core/store/paths.ts';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { git, readText, scratchFolder, scratchRepository, writeFiles } from '../support/scratch.js';

const env = scratchEnv();
vi.stubEnv('DONEWHEN_HOME', env.DONEWHEN_HOME);
const LOOP = '.donewhen/nightly.yaml';
const until = (holds) => vi.waitUntil(holds, { timeout: 90_000, interval: 50 });

/** A loop that holds once `fixed` exists. Its maker notes each budget that it is given, and costs $0.40. */
function project({ maker = 'true', cost = `echo '{"costUsd": 0.4}'`, schedule, files, ...more } = {}) {
  const outside = scratchFolder({ weather: 'rain', budgets: '' });
  const loop = {
    agent: { command: `echo $DONEWHEN_BUDGET_USD >> ${outside}/budgets; ${cost}; ${maker}` },
    done: [`pwd; cat ${outside}/weather; test -f fixed`],
    caps: { turns: 1 },
    schedule: { cron: '0 3 29 2 *', ...schedule },
    notify: `cat >> ${outside}/notified`,
    ...more,
  };
  const root = scratchRepository({ [LOOP]: JSON.stringify(loop), ...files });
  const donewhen = donewhenIn(root, env);
  /** As if the machine had been off since several firings ago. */
  const makeDue = () => {
    const [{ last, ...consent }] = enabledSchedules(root);
    giveConsent({ ...consent, enabledAt: crypto.randomUUID(), nextAt: '2000-02-29T03:00:00.000Z' });
  };
  return {
    root,
    outside,
    donewhen,
    makeDue,
    enable: () => donewhen('schedule', 'enable', 'nightly'),
    budgets: () => readText(outside, 'budgets').split('\n').filter(Boolean).map(Number),
    read: async (...args) => (await donewhen.json(...args)).ending,
    async fire() {
      makeDue();
      return (await donewhen.json('schedule', '--once')).ending;
    },
  };
}

test('nothing fires until it is enabled, before its time, in a clone, or once disabled', async () => {
  const { root, donewhen, enable, makeDue, read } = project();
  expect(await donewhen('schedule')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('schedule enable') });
  expect((await enable()).stdout).toContain('at most $5 a day');
  expect(await read('schedule', '--once')).toBeUndefined();

  makeDue();
  const clone = scratchFolder();
  git(clone, 'clone', '-q', root, '.');
  expect((await donewhenIn(clone, env).json('schedule', 'list')).ending).toMatchObject([{ status: 'disabled' }]);
  expect((await donewhen('schedule', 'disable', 'nightly')).stdout).toBe('Disabled nightly.');
  expect(await read('schedule', '--once')).toBeUndefined();
  expect(await read('history')).toEqual([]);
});

test('a loop that cannot be scheduled is refused with the cause', async () => {
  const plain = donewhenIn(scratchRepository({ [LOOP]: 'done: [make]' }), env);
  expect((await plain('schedule', 'enable', 'nightly')).stderr).toContain('has no schedule');
  const loose = donewhenIn(scratchFolder({ [LOOP]: 'done: [make]\nschedule: { cron: "0 3 * * *" }' }), env);
  expect((await loose('schedule', 'enable', 'nightly')).stderr).toContain('not in a repository');
});

test('a green firing costs nothing, and a change to the loop or its goal ends the consent', async () => {
  const { root, enable, fire, read, budgets } = project({
    goalFile: 'goal.md',
    files: { fixed: '', 'goal.md': 'One.' },
  });
  await enable();
  writeFiles(root, { [LOOP]: `\uFEFF# A comment\r\n${readText(root, LOOP)}\r\n` });
  expect((await fire()).result).toBe('ran');
  writeFiles(root, { 'goal.md': 'Another.' });
  expect(await fire()).toMatchObject({ result: 'refused', summary: expect.stringContaining('has changed') });
  expect(await read('schedule', 'list')).toMatchObject([{ status: 'changed', nextAt: null }]);
  expect(await read('history')).toMatchObject([{ reason: 'already-passing', costUsd: 0, trigger: 'schedule' }]);
  expect(budgets()).toEqual([]);
});

test('missed firings fire once between several processes, in a worktree, and notify', async () => {
  const { root, outside, enable, makeDue, read, budgets } = project({ maker: 'touch fixed', land: 'branch' });
  await enable();
  makeDue();
  const fired = await Promise.all([1, 2, 3].map(() => read('schedule', '--once')));
  expect(fired.filter(Boolean)).toHaveLength(1);
  expect(await read('schedule', '--once')).toBeUndefined();
  expect([budgets().length, existsSync(join(root, 'fixed'))]).toEqual([1, false]);
  expect(JSON.parse(readText(outside, 'notified'))).toMatchObject({ outcome: 'done', landing: { result: 'branched' } });
});

test('the same failure on the same files is paid for once, and another failure or other files again', async () => {
  const { root, outside, enable, fire, budgets } = project();
  await enable();
  expect([(await fire()).result, (await fire()).result, budgets().length]).toEqual(['ran', 'same-failure', 1]);
  writeFiles(outside, { weather: 'snow' });
  expect([(await fire()).result, budgets().length]).toEqual(['ran', 2]);
  writeFiles(root, { 'new.txt': '' });
  expect([(await fire()).result, budgets().length]).toEqual(['ran', 3]);
});

test("a run gets what is left of the day's cost, and none starts once that is spent", async () => {
  const { root, enable, fire, read, budgets } = project({ schedule: { dailyCost: 0.8 } });
  const results = [];
  for (const version of ['1', '2', '3']) {
    writeFiles(root, { version });
    await enable();
    results.push((await fire()).result);
  }
  expect([results, budgets()]).toEqual([
    ['ran', 'ran', 'daily-cost'],
    [0.8, 0.4],
  ]);
  expect(await read('schedule', 'list')).toMatchObject([{ spentTodayUsd: 0.8, dailyCostUsd: 0.8 }]);
});

test('a maker that reports no cost is not taken to be free', async () => {
  const { enable, fire } = project({ cost: 'true' });
  await enable();
  expect([(await fire()).result, (await fire()).result]).toEqual(['ran', 'daily-cost']);
});

test('in the foreground it fires on time, never on top of itself, and a signal cancels its run', async () => {
  const { donewhen, enable, read, budgets } = project({ maker: 'sleep 600', schedule: { cron: '* * * * * *' } });
  await enable();
  const keeper = donewhen('schedule');
  try {
    await until(() => budgets().length > 0);
    await new Promise((resolve) => setTimeout(resolve, 1100));
    expect(await read('schedule', '--once')).toBeUndefined();
  } finally {
    keeper.kill('SIGINT');
  }
  expect((await keeper).exitCode).toBe(0);
  expect(await read('history')).toMatchObject([{ reason: 'cancelled' }]);
});

test('a schedule that was enabled under 1.0 keeps `least` and gets no .env, until it is enabled again', async () => {
  const { root, outside, enable, fire } = project({ files: { '.gitignore': '.env\n' } });
  const loop = JSON.parse(readText(root, LOOP));
  const agent = { command: `echo '{"costUsd": 0.1}'; ls -A > ${outside}/files; touch fixed` };
  writeFiles(root, { '.env': 'KEY=1', [LOOP]: JSON.stringify({ ...loop, agent }) });
  const asRead = await loadLoop(root, 'nightly');
  const content = shortHash(
    JSON.stringify({ ...asRead, file: null, agent: { ...asRead.agent, permissions: 'least' } }),
  );
  await enable();
  const [{ terms, ...consent }] = enabledSchedules(root);
  giveConsent({ ...consent, content });
  const granted = () => frozenLoop(listRuns(root)[0].runFolder).agent.permissions;

  expect((await fire()).result).toBe('ran');
  expect([readText(outside, 'files').includes('.env'), granted()]).toEqual([false, 'least']);
  await enable();
  expect((await fire()).result).toBe('ran');
  expect([readText(outside, 'files').includes('.env'), granted()]).toEqual([true, null]);
});
