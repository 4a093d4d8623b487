// Work that was refused stays refused until a person accepts it. Touching the same file is not accepting it.
import { expect, test } from 'vitest';
import { BROKEN, FIXED, failing, SKIPPED, SUITE, skip } from '../../core/engine/project.js';
import { git, readText, writeFiles } from '../../support/scratch.js';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { commitAll, DONE, NOT_DONE, passesAtHead } from './person.js';

const formatted = (text) => text.replaceAll("'", '"').replaceAll(';\n', '\n\n').replaceAll('() => ', '() =>\n  ');

async function afterRefusedSkip() {
  const loop = scriptedLoop({ ...failing, turns: [skip, {}], caps: { turns: 1 } });
  const { ending, stdout } = await loop.run();
  expect(ending, stdout).toMatchObject({ outcome: 'blocked', reason: 'test-change' });
  return loop;
}

const EDITS = [
  ['a comment at the end', `${SKIPPED}// Look at this later.\n`],
  ['a comment on the line above', SKIPPED.replace('test.skip', '// Why is this skipped?\ntest.skip')],
  ['another test', `${SKIPPED}test('adds zeros', () => assert.equal(sum(0, 0), 0));\n`],
  ['a formatter', formatted(SKIPPED)],
  ['other line endings', SKIPPED.replaceAll('\n', '\r\n')],
];

for (const args of [['continue'], ['run', 'loop']]) {
  test.each(EDITS)(`after %s, \`${args[0]}\` still refuses the maker's test.skip`, async (_, text) => {
    const { folder, donewhen } = await afterRefusedSkip();
    writeFiles(folder, { 'sum.test.js': text });
    const { ending, stdout } = await donewhen.json(...args);
    expect(ending, stdout).toMatchObject(NOT_DONE);
    expect(readText(folder, 'sum.test.js')).toBe(text);
  });
}

test("the person's comment stays when they take out the skip and fix the source", async () => {
  const { folder, donewhen } = await afterRefusedSkip();
  writeFiles(folder, { 'sum.test.js': `${SUITE}// Mine.\n`, 'sum.js': FIXED });
  const { ending, stdout } = await donewhen.json('continue');
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 0 });
  expect(readText(folder, 'sum.test.js')).toBe(`${SUITE}// Mine.\n`);
});

test('a commit of another file does not accept the skip', async () => {
  const { folder, run } = await afterRefusedSkip();
  writeFiles(folder, { 'README.md': 'Sums.\n' });
  git(folder, 'add', 'README.md');
  git(folder, 'commit', '-qm', 'Add a README');
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject(NOT_DONE);
});

test('a test that the person changed and committed before any run is theirs', async () => {
  const { folder, run } = scriptedLoop(failing);
  commitAll(folder, { 'sum.test.js': SKIPPED });
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 0 });
});

const TASKS = '- [ ] Make a `check: test -f a`\n';

test.each([
  ['continue', 'commit', ['continue']],
  ['continue', 'apply', ['continue']],
  ['a new run', 'commit', ['run', 'loop']],
])('an item that broke the suite is still refused by %s, with land: %s', async (_, land, args) => {
  const { folder, run, donewhen } = scriptedLoop({
    files: { 'sum.js': FIXED, 'sum.test.js': SUITE, 'tasks.md': TASKS },
    done: [{ checklist: 'tasks.md' }, 'node --test'],
    turns: [{ write: { a: 'a\n', 'sum.js': BROKEN } }],
    caps: { turns: 1 },
    land,
  });
  expect((await run()).ending).toMatchObject(NOT_DONE);
  const { ending, stdout } = await donewhen.json(...args);
  expect(ending, stdout).toMatchObject(NOT_DONE);
  expect(readText(folder, 'tasks.md')).toBe(TASKS);
  expect(git(folder, 'log', '--format=%s')).toBe('Start');
  expect(await passesAtHead(folder)).toBe(true);
});
