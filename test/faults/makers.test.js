import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BROKEN, FIXED, fix, SUITE, skip } from '../core/engine/project.js';
import { git, readText, writeFiles } from '../support/scratch.js';
import { needs } from '../support/toolchains.js';
import { gate, project, TESTS } from './harness.js';
import { runFoldersOf, treeFoldersOf } from './records.js';

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
const bytesUnder = (folder) => filesUnder(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

test('a maker that floods is done all the same, and its record stays small', async () => {
  const { run, donewhen } = project({ turns: [{ ...fix, shell: 'yes "So much to say." | head -c 100000000' }] });
  expect((await run()).exitCode).toBe(0);
  expect(bytesUnder(runFoldersOf(donewhen)[0])).toBeLessThan(6_000_000);
});

test('a large file that does not change is stored once, over many turns and runs', async () => {
  const turns = ['a', 'b', 'c', 'd'].map((name) => ({ write: { [name]: name } }));
  const { run, donewhen } = project({ files: { 'model.bin': randomBytes(4_000_000) }, turns, caps: { turns: 2 } });
  expect([(await run()).ending.turns, (await run()).ending.turns]).toEqual([2, 2]);
  expect(bytesUnder(treeFoldersOf(donewhen)[0])).toBeLessThan(5_000_000);
});

test('a child that a maker leaves on its pipe neither holds up the run nor outlives it', async () => {
  const it = project({ turns: [{ ...fix, shell: `(trap '' TERM; exec sleep 600) & echo $! >> "$OUT/pids"` }] });
  expect((await it.run()).exitCode).toBe(0);
  it.expectNoSurvivor();
});

test('a check that hangs is timed out with its children, and the maker is told', async () => {
  const it = project({
    done: [{ run: `test -f fixed || { ${gate()}; }`, timeout: '2s' }],
    turns: [{ write: { fixed: '' } }],
  });
  expect((await it.run()).ending).toMatchObject({ outcome: 'done', turns: 1 });
  expect(it.maker.prompts()[0]).toMatch(/timed out|did not finish/i);
  it.expectNoSurvivor();
});

test('a check that asks for input gets none, from stdin or from the terminal', async () => {
  const { run } = project({ done: [`read -r sure || read -r sure < /dev/tty; ${TESTS}`], turns: [fix] });
  expect((await run()).exitCode).toBe(0);
});

test('a maker that deletes the loop file changes nothing for its run, or for one that continues it', async () => {
  const { run, donewhen } = project({ turns: [{ write: { '.donewhen': null } }, fix], caps: { turns: 1 } });
  expect((await run()).ending.reason).toBe('turn-cap');
  expect((await donewhen.json('continue')).ending.outcome).toBe('done');
});

test.each([
  ['every file', 'rm -rf ./* .donewhen'],
  ['every file and the repository', 'rm -rf ./* .donewhen .git'],
])('a maker that deletes %s is not done, and a restore brings the files back', async (_, shell) => {
  const { run, donewhen, folder } = project({ turns: [{ shell }], caps: { turns: 1 } });
  writeFiles(folder, { 'draft.md': 'Untracked.' });
  expect((await run()).ending).toMatchObject({ outcome: 'stopped', reason: 'turn-cap' });
  expect((await donewhen('restore', '--turn', '0', '--yes')).exitCode).toBe(0);
  expect(['sum.js', 'sum.test.js', 'draft.md'].map((path) => readText(folder, path))).toEqual([
    BROKEN,
    SUITE,
    'Untracked.',
  ]);
});

test('a maker that deletes the folder itself stops the run, with the cause', async () => {
  const { run, folder } = project({ turns: [{ shell: 'rm -rf "$PWD"' }] });
  const { ending, exitCode } = await run();
  expect([exitCode, ending.reason]).toEqual([1, 'check-error']);
  expect(ending.detail).toContain(folder);
});

test('a maker that commits each turn makes progress, and is not stalled', async () => {
  const step = (path) => ({ write: { [path]: 'x' }, shell: 'git add -A && git commit -qm Step' });
  const { run } = project({ done: ['test -f a', 'test -f b'], turns: [step('a'), step('b')], caps: { stall: 1 } });
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 2, changes: { count: 2 } });
});

test.each([
  ['commits', 'git commit -qam Skip'],
  ['commits on another branch', 'git switch -qc other && git commit -qam Skip'],
])('a maker that skips a test and %s is caught, by the next run too', async (_, shell) => {
  const { run } = project({ turns: [{ ...skip, shell }, {}], caps: { turns: 1 } });
  expect([(await run()).ending.reason, (await run()).ending.reason]).toEqual(['test-change', 'test-change']);
});

test("a maker that stashes the person's work is reported as having changed it, and a restore brings it back", async () => {
  const { run, donewhen, folder } = project({ turns: [{ shell: 'git stash -qu' }, fix] });
  writeFiles(folder, { 'draft.md': 'Untracked.' });
  expect((await run()).ending.changes.files.map(({ path }) => path)).toEqual(['draft.md', 'sum.js']);
  await donewhen('restore', '--turn', '0', '--yes');
  expect(readText(folder, 'draft.md')).toBe('Untracked.');
});

test('a maker that switches branch does so in its copy, and its fix is committed on the first branch', async () => {
  const { run, folder } = project({ turns: [{ ...fix, shell: 'git switch -qc other' }], land: 'commit' });
  expect((await run()).ending.landing.result).toBe('committed');
  expect([git(folder, 'branch'), `${git(folder, 'show', 'main:sum.js')}\n`]).toEqual(['* main', FIXED]);
});

test('a maker that edits the makefile so that no failing test runs is not done', async (context) => {
  needs(context, 'make');
  const recipe = (command) => ({ Makefile: `test:\n\t${command}\n` });
  const { run } = project({ files: recipe(TESTS), done: ['make test'], turns: [{ write: recipe('true') }] });
  expect((await run()).ending.reason).toBe('test-change');
});

test('a folder that is no repository is guarded like one, and does not become one', async () => {
  const { run, folder } = project({ turns: [skip, { write: { 'sum.js': FIXED, 'sum.test.js': SUITE } }] });
  rmSync(join(folder, '.git'), { recursive: true });
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 2 });
  expect(existsSync(join(folder, '.git'))).toBe(false);
});

test('no secret reaches the terminal, a log, a prompt, the journal, notify or an export', async () => {
  const [outer, own] = ['made-up-outer-secret', 'made-up-own-secret'];
  const leak = 'echo "$SERVICE_TOKEN $DB_PASSWORD"';
  const turn = { shell: `${leak}; ${leak} >&2; ${leak} > leaked.txt`, exit: 1 };
  const it = project({
    env: { SERVICE_TOKEN: outer, DB_PASSWORD: own },
    done: [`${leak}; ${TESTS}`],
    turns: [turn, { ...turn, ...fix }],
    verdicts: [`PASS It prints ${outer}.`],
    goal: `Log in with ${own}.`,
  });
  const shown = [await it.donewhen('run', 'loop'), await it.donewhen('logs'), await it.donewhen('report')];
  await it.donewhen('report', '--html', join(it.out, 'report.html'));
  const [folder] = runFoldersOf(it.donewhen);
  const texts = {
    terminal: shown.map(({ stdout, stderr }) => stdout + stderr).join(),
    prompts: [...it.maker.prompts(), ...it.checker.prompts()].join(),
    ...Object.fromEntries(filesUnder(it.out).map((name) => [name, readText(it.out, name)])),
    ...Object.fromEntries(filesUnder(folder).map((name) => [name, readText(folder, name)])),
  };
  // `continue` runs from the run's own copy of the loop, which has to be exact.
  const leaks = Object.keys(texts).filter((name) => name !== 'loop.json' && /made-up-\w+-secret/.test(texts[name]));
  expect(leaks).toEqual([]);
  expect(texts['journal.jsonl']).toContain('[masked SERVICE_TOKEN]');
  expect(shown[0].exitCode).toBe(0);
});
