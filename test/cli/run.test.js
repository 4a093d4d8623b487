import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { donewhenIn } from '../support/cli.js';
import { git, readText, scratchFolder } from '../support/scratch.js';
import { BROKEN, CLAIM, FIX, FIXED, projectWith } from './project.js';

const ESCAPE = '\x1b';

test('a run shows what is in force, then each turn, then the verdict', async () => {
  const donewhen = projectWith(`console.log('{"costUsd":0.25}'); if (turn === 2) { ${FIX} } ${CLAIM}`);
  const { exitCode, stdout, stderr } = await donewhen('run', 'fix');
  const inOrder = [
    /Done when +node --test/,
    /Caps +4 turns · \$5 · 30m/,
    /✗ node --test: .*\n +adds +sum\.test\.js:1/,
    /Turn 1\n {2}│ All tests pass\./,
    /Turn 1\/4 · \$0\.25\/\$5 · Stall 1\/3/,
    /✓ node --test/,
    /\nDone\n/,
    /Spent +\$0\.50 of \$5/,
    /modified +sum\.js +\+1 −1/,
    /donewhen diff \w+/,
  ];
  expect(stdout).toMatch(new RegExp(inOrder.map(({ source }) => source).join('[\\s\\S]*')));
  expect(stdout).not.toContain(ESCAPE);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(readText(donewhen.folder, 'sum.js')).toBe(FIXED);
});

test('--json prints the five events, numbered without gaps, and `logs --json` repeats them', async () => {
  const donewhen = projectWith(`console.log('{"costUsd":0.1}'); ${CLAIM}`);
  const { exitCode, events, ending } = await donewhen.json('run', 'fix', '--max-turns', '1', '--run-id', 'chosen');
  const types = ['run.started', 'check.ended', 'turn.started', 'check.ended', 'turn.ended', 'run.ended'];
  const at = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(events).toMatchObject(types.map((type, index) => ({ type, v: 1, seq: index + 1, at })));
  expect(ending).toMatchObject({ runId: 'chosen', outcome: 'stopped', reason: 'turn-cap', turns: 1 });
  expect(ending).toMatchObject({ costUsd: 0.1, costBasis: 'reported' });
  expect(exitCode).toBe(1);
  expect(await donewhen('run', 'fix', '--run-id', 'chosen')).toMatchObject({ exitCode: 2, stdout: '' });
  expect((await donewhen.json('logs')).events).toEqual(events);
});

test.each([
  '--max-turns 7 --max-cost $2 --max-time 1h30m --max-stall 5 --completion-signal DONE',
  '--max-iterations 7 --max-budget-usd 2 --max-duration 90m --stall-threshold 5 --completion-promise DONE',
  '--max-turns 1 --max-runs=7 --max-cost=2.00 --max-time=5400s --max-stall=5 --completion-signal=DONE',
])('%s sets the caps and the signal', async (flags) => {
  const donewhen = projectWith(`${FIX} console.log('DONE');`);
  const { events, ending } = await donewhen.json('run', 'fix', ...flags.split(' '));
  expect(events[0].caps).toMatchObject({ turns: 7, costUsd: 2, timeMs: 5_400_000, stall: 5 });
  expect(events[0].conditions.map(({ kind }) => kind)).toEqual(['run', 'signal']);
  expect(ending).toMatchObject({ outcome: 'done', costUsd: null });
});

test('--worktree --land branch leaves the folder alone, and says where the work is', async () => {
  const donewhen = projectWith(FIX);
  const { exitCode, stdout } = await donewhen('run', 'fix', '--worktree', '--land', 'branch');
  const [branch] = git(donewhen.folder, 'branch', '--no-merged=HEAD', '--format=%(refname:short)').split('\n');
  expect(git(donewhen.folder, 'show', `${branch}:sum.js`)).toBe(FIXED.trim());
  expect(stdout).toMatch(new RegExp(`Landing .*${branch}`));
  expect([exitCode, readText(donewhen.folder, 'sum.js')]).toEqual([0, BROKEN]);
});

test("--setup prepares the worktree, in place of the loop's own", async () => {
  const maker = `if (fs.existsSync('prepared')) { ${FIX} }`;
  const donewhen = projectWith(maker, { loop: { setup: 'exit 1' }, files: { '.gitignore': 'prepared\n' } });
  const { ending, stdout } = await donewhen.json('run', 'fix', '--worktree', '--setup', 'touch prepared');
  expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 1 });
});

test.each([
  [{ FORCE_COLOR: '1' }, true],
  [{ FORCE_COLOR: '0' }, false],
  [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
])('with %o, colour in a pipe is %s', async (env, coloured) => {
  const { stdout } = await donewhenIn(scratchFolder({ '.donewhen/a.yaml': 'done: [make]' }), env)('list');
  expect(stdout).toContain('a.yaml');
  expect(stdout.includes(ESCAPE)).toBe(coloured);
});

test("under GitHub Actions the report joins the step summary, and the maker's text commands nothing", async () => {
  const runner = scratchFolder({ 'summary.md': 'An earlier step.\n' });
  const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: join(runner, 'summary.md') };
  const said = 'BLOCKED: which?\n::set-output name=a::b\r  ::warning::c ##[error]d';
  const donewhen = projectWith(`console.log(${JSON.stringify(said)});`, { env });

  const run = await donewhen('run', 'fix');
  expect(run.exitCode).toBe(3);
  expect(readText(runner, 'summary.md')).toMatch(/^An earlier step\.\n#.*Blocked/);
  for (const { stdout } of [run, await donewhen('logs', '--json'), await donewhen('report')]) {
    expect(stdout).toContain('set-output');
    expect(stdout).not.toMatch(/^\s*::|##\[/m);
  }
  expect((await donewhen.json('logs')).ending.detail).toContain('##[error]d');
});

test('a step summary that cannot be written does not change the verdict', async () => {
  const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: scratchFolder() };
  const { exitCode, stderr } = await projectWith(FIX, { env })('run', 'fix');
  expect(stderr).toContain('The step summary was not written');
  expect(exitCode).toBe(0);
});

test('all that a run keeps, snapshots included, is for its owner alone', async () => {
  const home = join(scratchFolder(), 'state');
  const donewhen = projectWith(FIX, { env: { DONEWHEN_HOME: home } });
  expect((await donewhen('run', 'fix')).exitCode).toBe(0);
  const paths = readdirSync(home, { recursive: true });
  expect(paths).toContainEqual(expect.stringContaining('snapshots'));
  expect(paths.filter((path) => statSync(join(home, path)).mode & 0o077)).toEqual([]);
});

test('a run says what it waits for in a new copy', async () => {
  const donewhen = projectWith(FIX);
  const [first, second] = [await donewhen('run', 'fix', '--worktree'), await donewhen('run', 'fix', '--worktree')];
  expect(first.stdout).toMatch(/Trying node --test in the copy.*First check/s);
  expect(second.stdout).toContain('First check');
  expect(second.stdout).not.toContain('Trying');
});
