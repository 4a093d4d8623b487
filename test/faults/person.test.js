import { spawn } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sendMessage } from '../../src/core/store/inbox.ts';
import { publishUnsaved } from '../../src/core/store/unsaved.ts';
import { FIXED, fix, HEADER, SKIPPED, SUITE, skip } from '../core/engine/project.js';
import { cliPath } from '../support/cli.js';
import { bundleProgram } from '../support/programs.js';
import { git, readText, writeFiles } from '../support/scratch.js';
import { gate, gatedInSwap, inboxRead, project, until } from './harness.js';
import { journalOf, runFoldersOf } from './records.js';

const LONGER = `${SUITE}test('more', () => assert.equal(sum(1, 1), 2));\n`;
const fixAndAdd = { write: { 'sum.js': FIXED, 'sum.test.js': LONGER } };
/** Passes with the broken source, so from a maker it would be a weakened test. */
const RELAXED = SUITE.replace('5)', '-1)');

/** What the editor does when the person saves a file. */
function save(it, path, text) {
  writeFiles(it.folder, { [path]: text });
  return tell(it, path);
}

async function tell({ donewhen, folder }, ...paths) {
  const run = runFoldersOf(donewhen).at(-1);
  for (const path of paths) sendMessage(run, { type: 'saved', path: join(folder, path) });
  await inboxRead(donewhen);
}

function leaveUnsaved({ donewhen, folder }, path) {
  vi.stubEnv('DONEWHEN_HOME', donewhen.env.DONEWHEN_HOME);
  onTestFinished(() => vi.unstubAllEnvs());
  publishUnsaved([join(folder, path)]);
}

async function pausedRun(options) {
  const it = project({ turns: [{ shell: gate() }, fix], ...options });
  const runner = it.start();
  await it.pauseAfterGate();
  return { ...it, runner };
}

test('a test that the person changes during a pause is the new original, and is not committed', async () => {
  const { folder, donewhen, runner, maker } = await pausedRun({ land: 'commit' });
  const theirs = SUITE.replace('sum(2, 3), 5', 'sum(3, 3), 6');
  writeFiles(folder, { 'sum.test.js': theirs });
  await donewhen('continue');
  expect(await runner.ended).toMatchObject({ outcome: 'done', turns: 2 });
  expect(maker.prompts()[1]).toContain('The person has edited `sum.test.js`');
  expect(readText(folder, 'sum.test.js')).toBe(theirs);
  expect(git(folder, 'status', '--short')).toBe(' M sum.test.js');
});

test.each(['cancelled', 'killed'])('edits made during a pause stay theirs when the run is %s', async (how) => {
  const it = await pausedRun();
  writeFiles(it.folder, { 'sum.test.js': RELAXED });
  await (how === 'killed' ? it.kill(it.runner) : it.donewhen('cancel'));
  expect((await it.run()).ending.reason).toBe('already-passing');
});

test('what the person writes in a paused worktree lands with the rest', async () => {
  const { folder, donewhen, runner } = await pausedRun({ worktree: true, land: 'branch' });
  writeFiles(journalOf(donewhen)[0].worktree, { 'hint.md': 'Mine.' });
  await donewhen('continue');
  const { landing } = await runner.ended;
  expect(git(folder, 'diff', '--name-only', 'main', landing.branch)).toBe('hint.md\nsum.js');
});

test("a file saved during a turn is not counted, judged or committed as the maker's", async () => {
  const it = project({ turns: [{ ...fix, shell: gate() }], land: 'commit' });
  const runner = it.start();
  await it.reaches();
  await save(it, 'sum.test.js', SKIPPED);
  it.open();
  expect(await runner.ended).toMatchObject({ outcome: 'done', turns: 1 });
  const { changes } = journalOf(it.donewhen).find(({ type }) => type === 'maker.ended');
  expect(changes.files.map(({ path }) => path)).toEqual(['sum.js']);
  expect(git(it.folder, 'status', '--short')).toBe(' M sum.test.js');
});

test('a save does not cover what the maker does to that file afterwards', async () => {
  const shell = `${gate()}; sed "s/test('adds',/test.skip('adds',/" sum.test.js > x && mv x sum.test.js`;
  const it = project({ turns: [{ shell }], caps: { turns: 1 } });
  const runner = it.start();
  await it.reaches();
  await save(it, 'sum.test.js', `// Mine.\n${SUITE}`);
  it.open();
  expect((await runner.ended).reason).toBe('test-change');
});

test('a test folder that the person renames, and a test that they delete, are not held against the maker', async () => {
  const files = { 'test/kept.test.js': HEADER, 'old/wrong.test.js': SUITE.replace('./', '../').replace('5)', '6)') };
  const it = project({ files, done: ['node --test'], turns: [{ ...fix, shell: gate() }], land: 'commit' });
  const runner = it.start();
  await it.reaches();
  await save(it, 'old', null);
  renameSync(join(it.folder, 'test'), join(it.folder, 'spec'));
  await tell(it, 'test', 'spec');
  it.open();
  expect(await runner.ended).toMatchObject({ outcome: 'done', turns: 1 });
  expect(git(it.folder, 'show', '--format=', '--name-only')).toBe('sum.js');
});

test('a file saved during a turn is still theirs after the runner is killed', async () => {
  const it = project({ turns: [{ shell: gate() }, {}], caps: { turns: 1 } });
  const runner = it.start();
  await it.reaches();
  await save(it, 'sum.test.js', RELAXED);
  await until(() => existsSync(join(runFoldersOf(it.donewhen)[0], 'saves.json')));
  await it.kill(runner);
  expect((await it.run()).ending.reason).toBe('already-passing');
});

test('a run outlives the editor that started it, whose unsaved buffers then hold up nothing', async () => {
  const it = project({ uncopyable: true, turns: [fixAndAdd] });
  const program = bundleProgram(new URL('fixtures/editor.js', import.meta.url));
  const args = [program, join(it.folder, 'sum.test.js'), cliPath, 'run', 'loop'];
  const editor = spawn(process.execPath, args, { cwd: it.folder, env: it.donewhen.env, stdio: 'ignore' });
  await it.waits('unsaved').finally(() => editor.kill('SIGKILL'));
  expect((await until(() => it.endings()[0])).outcome).toBe('done');
});

async function inSwap(turn) {
  const it = project(gatedInSwap(turn));
  const runner = it.start();
  await it.reaches();
  return { ...it, runner };
}

test("a save over a file that stands in keeps both the person's edit and the maker's", async () => {
  const it = await inSwap(fixAndAdd);
  await save(it, 'sum.test.js', `// Mine.\n${SUITE}`);
  it.open();
  expect((await it.runner.ended).outcome).toBe('done');
  expect(readText(it.folder, 'sum.test.js')).toBe(`// Mine.\n${LONGER}`);
});

test('a version that the person saves during a swap is not sent back to the maker', async () => {
  const it = await inSwap(skip);
  await save(it, 'sum.test.js', RELAXED);
  it.open();
  expect((await it.runner.ended).outcome).toBe('done');
  expect(readText(it.folder, 'sum.test.js')).toBe(RELAXED);
});

test('an unsaved buffer holds up a swap until it is closed', async () => {
  const it = project({ uncopyable: true, turns: [fixAndAdd] });
  leaveUnsaved(it, 'sum.test.js');
  const runner = it.start();
  await it.waits('unsaved');
  expect(readText(it.folder, 'sum.test.js')).toBe(LONGER);
  publishUnsaved([]);
  expect(await runner.ended).toMatchObject({ outcome: 'done', turns: 1 });
});

test('a buffer that stays unsaved stops the run, which names the file', async () => {
  const it = project({ uncopyable: true, turns: [fixAndAdd], caps: { wait: '1s' } });
  leaveUnsaved(it, 'sum.test.js');
  const { ending } = await it.run();
  expect(ending).toMatchObject({ reason: 'check-error', detail: expect.stringContaining('sum.test.js has unsaved') });
  publishUnsaved([]);
  expect((await it.donewhen.json('continue')).ending).toMatchObject({ outcome: 'done', turns: 0 });
});

test('a cancel during the wait for an unsaved buffer is a cancel', async () => {
  const it = project({ uncopyable: true, turns: [fixAndAdd] });
  leaveUnsaved(it, 'sum.test.js');
  const runner = it.start();
  await it.waits('unsaved');
  await it.donewhen('cancel');
  expect((await runner.ended).reason).toBe('cancelled');
});
