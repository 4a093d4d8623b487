// All that release 1.0 left in its state folder still opens. record.js says what was done in each project.
import { globSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BROKEN, FIXED, SKIPPED, SUITE } from '../core/engine/project.js';
import { git, readText, scratchFolder, writeFiles } from '../support/scratch.js';
import { PROJECTS, savedProject } from './saved-state.js';

const FIX = `echo '${FIXED.trim()}' > sum.js`;
const NOTES = 'Look at the sign.\n';

test.each(PROJECTS)('in the project "%s", the history, events and diffs are what 1.0 printed', async (name) => {
  const donewhen = savedProject(name);
  const { history, events, diff, diffOfTurn1 } = donewhen.printed;
  expect(JSON.parse((await donewhen('history', '--json')).stdout)).toMatchObject(history);
  expect((await donewhen.json('logs')).events).toMatchObject(events);
  expect((await donewhen('diff')).stdout).toBe(diff);
  expect((await donewhen('diff', '--turn', '1')).stdout).toBe(diffOfTurn1);
});

test.each([
  ['restored', ['Done', '$0.50', 'Turn 1 is over', 'Turn 2 is over', 'NOTES.md'], 'a + b'],
  ['refused', ['Blocked', 'sum.test.js'], 'test.skip'],
  ['stopped', ['Stopped', 'NOTES.md'], 'Look at the sign'],
])('the run in the project "%s" has its report, as Markdown and as a page', async (name, facts, changedLine) => {
  const donewhen = savedProject(name);
  const { stdout } = await donewhen('report');
  for (const fact of facts) expect(stdout.replaceAll('\\', '')).toContain(fact);
  const folder = scratchFolder();
  expect((await donewhen('report', '--html', `${folder}/report.html`)).exitCode).toBe(0);
  expect(readText(folder, 'report.html')).toContain(changedLine);
});

test('a restore can be undone, and the run can be restored to another turn', async () => {
  const donewhen = savedProject('restored');
  const files = () => ['sum.js', 'NOTES.md'].map((path) => readText(donewhen.folder, path));
  expect(git(donewhen.folder, 'status', '--short')).toBe('');
  expect(await donewhen('restore', '--undo', '--yes')).toMatchObject({ exitCode: 0 });
  expect(files()).toEqual([FIXED, NOTES]);
  expect(await donewhen('restore', '--turn', '1', '--yes')).toMatchObject({ exitCode: 0 });
  expect(files()).toEqual([BROKEN, NOTES]);
});

test.each([['run fix --max-turns 1'], ['continue']])('a skipped test is still refused by `%s`', async (line) => {
  const { ending, stdout } = await savedProject('refused').json(...line.split(' '));
  expect(ending, stdout).toMatchObject({ outcome: 'blocked', reason: 'test-change' });
});

test('the skipped test can be accepted', async () => {
  const donewhen = savedProject('refused');
  const { ending, stdout } = await donewhen.json('accept');
  expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 0 });
  expect(readText(donewhen.folder, 'sum.test.js')).toBe(SKIPPED);
});

test('the original test can be put back, and the run continued until it is done', async () => {
  const donewhen = savedProject('refused', FIX);
  expect(await donewhen('restore', '--originals', '--yes')).toMatchObject({ exitCode: 0 });
  expect(readText(donewhen.folder, 'sum.test.js')).toBe(SUITE);
  const { events, ending, stdout } = await donewhen.json('continue');
  expect(events[0].continues).toBe(donewhen.printed.history[0].runId);
  expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 1 });
});

test('a worktree run is continued from where it stopped, and all its work is on the branch', async () => {
  const donewhen = savedProject('stopped', `test -f NOTES.md && ${FIX}`);
  expect(git(donewhen.folder, 'status', '--short')).toBe('');
  const { ending, stdout } = await donewhen.json('continue');
  expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 1 });
  const onBranch = (path) => `${git(donewhen.folder, 'show', `${ending.landing.branch}:${path}`)}\n`;
  expect(['sum.js', 'NOTES.md'].map(onBranch)).toEqual([FIXED, NOTES]);
});

test('an enabled schedule is still enabled, and fires when it is due', async () => {
  const donewhen = savedProject('restored', FIX);
  const listed = JSON.parse((await donewhen('schedule', 'list', '--json')).stdout);
  expect(listed).toMatchObject([{ loop: 'nightly', status: 'enabled', dailyCostUsd: 10 }]);

  const state = donewhen.env.DONEWHEN_HOME;
  const [consent] = globSync('schedules/*/*/consent.json', { cwd: state });
  writeFiles(state, { [consent]: JSON.stringify({ ...JSON.parse(readText(state, consent)), nextAt: new Date(0) }) });
  const { exitCode, ending } = await donewhen.json('schedule', '--once');
  expect({ exitCode, ...ending }).toMatchObject({ exitCode: 0, loop: 'nightly', result: 'ran' });
});
