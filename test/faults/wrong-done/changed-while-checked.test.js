// A result belongs to the files that it was observed on. Done, and a commit, need a result for exactly their files.
import { expect, test } from 'vitest';
import { BROKEN, FIXED, failing, fix, HEADER, SUITE } from '../../core/engine/project.js';
import { git, readText, writeFiles } from '../../support/scratch.js';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { commitAll, DONE, gate, NOT_DONE, passesAtHead, passesIn } from './person.js';

const HALF_TYPED = 'exports.double = (a) => {\n';
const caps = { turns: 1 };

/** The gate is reached once the suite has passed, and before its command has ended. */
function loopWithSlowSuite(settings) {
  const { command, during } = gate();
  const loop = scriptedLoop({ ...failing, done: [`node --test && ${command}`], turns: [fix], caps, ...settings });
  return { ...loop, runAnd: (act) => during(loop.run(), act) };
}

test('a half-typed line that is saved while the suite runs is kept, and is not committed', async () => {
  const { folder, runAnd } = loopWithSlowSuite({ land: 'commit' });
  const { ending, stdout } = await runAnd(() =>
    writeFiles(folder, { 'sum.js': readText(folder, 'sum.js') + HALF_TYPED }),
  );
  expect(git(folder, 'log', '-p', 'HEAD')).not.toContain(HALF_TYPED.trim());
  expect(readText(folder, 'sum.js')).toContain(HALF_TYPED);
  expect(ending, stdout).toMatchObject((await passesAtHead(folder)) ? { type: 'run.ended' } : NOT_DONE);
});

test.each([
  ['the source is broken', { 'sum.js': FIXED + HALF_TYPED }],
  ['the source is deleted', { 'sum.js': null }],
  ['a failing test is added', { 'more.test.js': `${HEADER}test('more', () => assert.fail());\n` }],
])('a run is not done if %s while the suite runs', async (_, files) => {
  const { folder, runAnd } = loopWithSlowSuite();
  const { ending, stdout } = await runAnd(() => writeFiles(folder, files));
  expect(ending, stdout).toMatchObject(NOT_DONE);
});

test('a harmless save while the suite runs costs no turn', async () => {
  const { folder, runAnd } = loopWithSlowSuite();
  const { ending, stdout } = await runAnd(() => writeFiles(folder, { 'sum.js': `// Adds.\n${FIXED}` }));
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 1 });
  expect(readText(folder, 'sum.js')).toBe(`// Adds.\n${FIXED}`);
});

const generated = { ...failing.files, 'sum.in': BROKEN, 'gen.sh': 'cp sum.in sum.js\n' };

test.each([
  ['a later condition', ['node --test', 'sh gen.sh']],
  ['the same command', ['node --test && sh gen.sh']],
])('a fix that %s writes over is not done', async (_, done) => {
  const { ending, stdout } = await scriptedLoop({ files: generated, done, turns: [fix], caps }).run();
  expect(ending, stdout).toMatchObject(NOT_DONE);
});

test('a tracked file that a check regenerates is committed as it was proven', async () => {
  const turns = [{ write: { 'sum.in': FIXED } }];
  const { folder, run } = scriptedLoop({ files: generated, done: ['sh gen.sh', 'node --test'], turns, land: 'commit' });
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 1 });
  expect(git(folder, 'show', 'HEAD:sum.js')).toBe(FIXED.trim());
  expect(git(folder, 'status', '--short')).toBe('');
});

test.each(['apply', 'commit'])('a time stamp that each check rewrites is no obstacle to land: %s', async (land) => {
  const stamp = "require('node:fs').writeFileSync('built-at.txt', String(process.hrtime.bigint()));\n";
  const files = { ...failing.files, 'stamp.js': stamp, 'built-at.txt': '0' };
  const { folder, run } = scriptedLoop({ files, done: ['node stamp.js && node --test'], turns: [fix], land });
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 1 });
  expect(await (land === 'commit' ? passesAtHead : passesIn)(folder)).toBe(true);
});

/** The maker's fix, in a worktree, calls `plus` from a helper. Meanwhile the person commits `files`. */
async function runBesideCommit(files, land) {
  const { command, during } = gate();
  const { folder, run } = scriptedLoop({
    files: { 'sum.js': BROKEN, 'sum.test.js': SUITE, 'helper.js': 'exports.plus = (a, b) => a + b;\n' },
    done: ['node --test'],
    turns: [{ write: { 'sum.js': "exports.sum = (a, b) => require('./helper.js').plus(a, b);\n" }, shell: command }],
    worktree: true,
    land,
    caps,
  });
  return { folder, ...(await during(run(), () => commitAll(folder, files))) };
}

test.each([
  ['commit', 'renamed', { 'helper.js': 'exports.add = (a, b) => a + b;\n' }],
  ['commit', 'moved', { 'helper.js': null, 'lib/helper.js': 'exports.plus = (a, b) => a + b;\n' }],
  ['apply', 'renamed', { 'helper.js': 'exports.add = (a, b) => a + b;\n' }],
])('with land: %s, a merge with a helper that the person has %s is not done', async (land, _, files) => {
  const { folder, ending, stdout } = await runBesideCommit(files, land);
  expect(ending, stdout).toMatchObject(NOT_DONE);
  expect(git(folder, 'log', '-1', '--format=%s')).toBe('By the person');
});

test("a merge with the person's unrelated commit is done, and is committed on top of it", async () => {
  const { folder, ending, stdout } = await runBesideCommit({ 'README.md': 'Sums.\n' }, 'commit');
  expect(ending, stdout).toMatchObject(DONE);
  expect(git(folder, 'log', '-1', '--format=%s', 'HEAD~')).toBe('By the person');
  expect(await passesAtHead(folder)).toBe(true);
});
