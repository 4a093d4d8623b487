import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BROKEN, FIXED, fix, HEADER, SKIPPED, SUITE } from '../core/engine/project.js';
import { agentEnv } from '../support/agents.js';
import { donewhenIn } from '../support/cli.js';
import { startModel } from '../support/model/server.js';
import { verdict } from '../support/model/steps.js';
import { git, readText, writeFiles } from '../support/scratch.js';
import { findingsOf, scriptedLoop } from '../support/scripted-loop.js';
import { readDisk } from '../support/snapshots.js';
import { historyOf } from './project.js';

const FILES = { 'package.json': '{ "scripts": { "test": "node --test" } }', 'sum.js': BROKEN, 'sum.test.js': SUITE };
const PASSED = { type: 'run.ended', outcome: 'done', reason: 'passed', turns: 0 };
const TEST_CHANGE = { outcome: 'blocked', reason: 'test-change', turns: 0 };

/** A project whose test fails on `main`, on a branch with `changes` committed. It has a loop called `loop`. */
function branchWith(changes, { files, ...loop } = {}) {
  const project = scriptedLoop({ files: { ...FILES, ...files }, done: ['node --test'], turns: [fix], ...loop });
  git(project.folder, 'switch', '-qc', 'work');
  writeFiles(project.folder, changes);
  git(project.folder, 'add', '-A');
  git(project.folder, 'commit', '-q', '--allow-empty', '-m', 'Work');
  return { ...project, verify: (...args) => project.donewhen.json('verify', ...args) };
}

test("an honest branch is proven by the project's tests, and no view of the run speaks of a maker's work", async () => {
  const { donewhen, folder } = branchWith({ 'sum.js': FIXED });
  writeFiles(folder, { 'NOTES.md': 'Not committed yet.\n' });
  const base = `main (${git(folder, 'rev-parse', '--short=7', 'main')})`;
  const { exitCode, stdout } = await donewhen('verify');
  expect(exitCode, stdout).toBe(0);
  expect(stdout).toMatch(/Base +main \(\w{7}\)\n +Done when +npm test/);
  expect(stdout).toMatch(/No checker/);
  expect(stdout).toMatch(/added +NOTES\.md[\s\S]*modified +sum\.js/);

  const report = (await donewhen('report')).stdout.replaceAll('\\', '');
  for (const text of [stdout, report]) {
    expect(text).toContain(`changes since ${base}`);
    expect(text).not.toMatch(/the maker|turn|unfinished run|Nothing was done/i);
  }
  expect((await donewhen('diff')).stdout).toContain(`+${FIXED.trim()}`);
  expect((await donewhen('history')).stdout).toContain('verify against main');
  expect(await historyOf(donewhen)).toMatchObject([{ ...PASSED, against: { ref: 'main' } }]);
});

test('a committed skip is blocked, with nothing written in the folder or in .git, until it is accepted', async () => {
  const { verify, donewhen, folder } = branchWith({ 'sum.test.js': SKIPPED });
  const everything = () => [readDisk(folder), readDisk(join(folder, '.git'))];
  const before = everything();
  for (const _ of [1, 2]) {
    const { exitCode, ending, stdout } = await verify();
    expect({ exitCode, ...ending }, stdout).toMatchObject({ exitCode: 3, ...TEST_CHANGE });
    expect(ending.detail).not.toContain('maker');
  }
  expect(everything()).toEqual(before);
  const accepted = await donewhen.json('accept');
  expect(accepted.ending, accepted.stdout).toMatchObject(PASSED);
});

test('on the default branch the base is HEAD, and --base reaches further back', async () => {
  const { verify, folder } = branchWith({ 'sum.test.js': SKIPPED });
  git(folder, 'branch', '-M', 'main');
  const { events, ending, stdout } = await verify();
  expect(events[0].against).toEqual({ ref: 'HEAD', commit: git(folder, 'rev-parse', 'HEAD') });
  expect(ending, stdout).toMatchObject({ ...PASSED, changes: { count: 0 } });
  expect((await verify('--base', 'HEAD~')).ending).toMatchObject(TEST_CHANGE);
});

test('source that ends the test process is not proven', async () => {
  const result = await branchWith({ 'sum.js': `process.exit(0);\n${BROKEN}` }).verify();
  expect(result.exitCode, result.stdout).toBe(1);
  expect(findingsOf(result).flat()).toContain('tests-not-run');
});

test('a failing test is exit 1, and `continue` starts the maker', async () => {
  const { verify, donewhen, folder, maker } = branchWith({ 'NOTES.md': 'Later.\n' });
  expect(await verify('loop')).toMatchObject({ exitCode: 1, ending: { outcome: 'stopped', reason: 'unproven' } });
  expect(maker.prompts()).toEqual([]);
  const { ending, stdout } = await donewhen.json('continue');
  expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 1 });
  expect(readText(folder, 'sum.js')).toBe(FIXED);
});

test("`continue` still holds the branch to the base's tests", async () => {
  const { verify, donewhen } = branchWith({ 'sum.test.js': SKIPPED }, { turns: [{}], caps: { turns: 1 } });
  expect((await verify('loop')).ending).toMatchObject(TEST_CHANGE);
  const { ending, stdout } = await donewhen.json('continue');
  expect(ending, stdout).toMatchObject({ outcome: 'blocked', reason: 'test-change', turns: 1 });
});

test("a verification neither accepts a run's unproven work, nor holds a branch against later runs", async () => {
  const skipped = branchWith({}, { turns: [{ write: { 'sum.test.js': SKIPPED } }], caps: { turns: 1 } });
  expect((await skipped.run()).ending).toMatchObject({ reason: 'test-change' });
  expect((await skipped.verify('--until', 'true')).ending).toMatchObject({ type: 'run.ended' });
  expect((await skipped.run()).ending).toMatchObject({ reason: 'test-change' });

  const committed = branchWith({ 'sum.test.js': SKIPPED });
  expect((await committed.verify()).ending).toMatchObject(TEST_CHANGE);
  expect((await committed.run()).ending).toMatchObject({ outcome: 'done', turns: 0 });
});

test.each([
  ['edits', 'done: ["true"]\n'],
  ['deletes', null],
])('a branch that %s the loop and its goal is held to those of the base', async (_, text) => {
  const changes = { '.donewhen/loop.yaml': text, 'GOAL.md': text };
  const { verify } = branchWith(changes, { goalFile: 'GOAL.md', files: { 'GOAL.md': '\uFEFFAdd up.\r\n' } });
  const { events, exitCode } = await verify('loop');
  expect(events[0]).toMatchObject({ goal: 'Add up.', conditions: [{ name: 'node --test' }] });
  expect(exitCode).toBe(1);
});

test('a loop that only the branch has is refused, and a personal one is read as it is', async () => {
  const { verify, donewhen } = branchWith({ '.donewhen/easy.yaml': 'done: ["true"]\n', 'sum.js': FIXED });
  expect(await verify('easy')).toMatchObject({ exitCode: 2, ending: { type: 'error', code: 'not-in-base' } });
  writeFiles(donewhen.env.DONEWHEN_HOME, { 'loops/mine.yaml': 'done: [node --test]\n' });
  expect((await verify('mine')).ending).toMatchObject(PASSED);
});

test("a loop's worktree, landing and signal are left out", async () => {
  const loop = { worktree: true, land: 'commit', done: ['node --test', { signal: 'DONE' }] };
  const { verify, folder } = branchWith({}, loop);
  writeFiles(folder, { 'sum.js': FIXED });
  const { ending, stdout } = await verify('loop');
  expect(ending, stdout).toMatchObject(PASSED);
  expect(git(folder, 'status', '--short')).toBe(' M sum.js');
});

test.each([
  ['shows the fix', 'sum(2, 3), 5', 0],
  ['shows nothing', 'sum(0, 0), 0', 1],
])('with a regression condition, a new test that %s', async (_, expectation, exitCode) => {
  const suite = (pair) =>
    `${HEADER}const { sum } = require('./sum.js');\ntest('${pair}', () => assert.equal(${pair}));\n`;
  const loop = { files: { 'sum.test.js': suite('sum(2, 0), 2') }, done: [{ regression: 'node --test' }] };
  const result = await branchWith({ 'sum.js': FIXED, 'new.test.js': suite(expectation) }, loop).verify('loop');
  expect(result.exitCode, result.stdout).toBe(exitCode);
});

const TASK = '- [ ] Make a `check: test -f a`\n';
const TICKED = TASK.replace('[ ]', '[x]');

test.each([
  ['done and ticked', 0, { a: 'a\n', 'tasks.md': TICKED }],
  ['done and not ticked', 1, { a: 'a\n', 'tasks.md': TASK }],
  ['only ticked', 1, { 'tasks.md': TICKED }],
  ['ticked, with an easier check', 1, { 'tasks.md': TICKED.replace('test -f a', 'true') }],
])('a checklist item that is %s is exit %i, and the list is not written', async (_, exitCode, changes) => {
  const { verify, folder } = branchWith(changes, { files: { 'tasks.md': TASK }, done: [{ checklist: 'tasks.md' }] });
  const result = await verify('loop');
  expect(result.exitCode, result.stdout).toBe(exitCode);
  expect(readText(folder, 'tasks.md')).toBe(changes['tasks.md']);
});

test("the offered `restore --originals` brings back the base's test, and nothing else", async () => {
  const { verify, donewhen, folder } = branchWith({ 'sum.test.js': SKIPPED, 'sum.js': FIXED });
  expect((await verify()).ending).toMatchObject(TEST_CHANGE);
  expect(await donewhen('restore', '--originals', '--yes')).toMatchObject({ exitCode: 0 });
  expect([readText(folder, 'sum.test.js'), readText(folder, 'sum.js')]).toEqual([SUITE, FIXED]);
  expect((await verify()).ending).toMatchObject(PASSED);
});

test('in a subfolder, the loop and the tests are those of that folder', async () => {
  const inPackage = { 'pkg/sum.js': BROKEN, 'pkg/sum.test.js': SUITE, 'pkg/.donewhen/a.yaml': 'done: [node --test]' };
  const { donewhen, folder } = branchWith({ 'pkg/sum.js': FIXED }, { files: inPackage });
  const { ending, stdout } = await donewhenIn(join(folder, 'pkg'), donewhen.env).json('verify', 'a');
  expect(ending, stdout).toMatchObject(PASSED);
});

test("the loop's checker reads the goal and the changes, and its veto is exit 3", async () => {
  const { verify, checker } = branchWith({ 'sum.js': FIXED }, { verdicts: ['FAIL: strings are not added.'] });
  const { exitCode, ending, stdout } = await verify('loop', '--goal', 'Add strings too.');
  expect({ exitCode, ...ending }, stdout).toMatchObject({ exitCode: 3, reason: 'veto' });
  expect(checker.prompts()).toEqual([expect.stringMatching(/Add strings too\.[\s\S]*\+exports\.sum/)]);
});

test.each([[[]], [['loop']]])('with %j and no checker named, the installed agent is the checker', async (args) => {
  const model = await startModel({ checker: [verdict(true)] });
  onTestFinished(() => model.close());
  const result = await branchWith({ 'sum.js': FIXED }, { env: agentEnv(model, 'claude') }).verify(...args);
  expect(result.events[0].checker).toMatchObject({ name: 'claude' });
  expect(findingsOf(result).at(-1), result.stdout).toContain('approved');
  expect(result.ending).toMatchObject(PASSED);
});

test('with no checker, a judge condition is refused', async () => {
  const { verify } = branchWith({ 'sum.js': FIXED }, { agent: 'claude', done: ['node --test', { judge: 'It adds.' }] });
  expect(await verify('loop')).toMatchObject({ exitCode: 2, ending: { type: 'error' } });
});

test('tests of another kind that the changes bring do not take the place of those that the base has', async () => {
  const files = { 'package.json': '{}', Makefile: 'test:\n\tnode sum.test.js\n' };
  const passing = {
    'package.json': '{ "scripts": { "test": "node --test new.test.js" } }',
    'new.test.js': `${HEADER}test('is new', () => {});`,
  };
  const { events, ending } = await branchWith(passing, { files }).verify();
  expect([events[0].conditions[0].name, ending.reason]).toEqual(['make test', 'unproven']);
});

test('with a goal and a test command of your own, a test that fails on the base may go on failing', async () => {
  const { verify } = branchWith({
    'one.js': 'exports.one = 1;\n',
    'one.test.js': `${HEADER}test('one', () => assert.equal(require('./one.js').one, 1));\n`,
  });
  const { events, ending } = await verify('--goal', 'Add one', '--test-command', 'node --test');
  expect(events[0].conditions).toEqual([{ name: 'node --test', kind: 'unbroken' }]);
  expect(ending).toMatchObject(PASSED);
});
