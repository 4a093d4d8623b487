import { expect, test } from 'vitest';
import { git, readText } from '../../support/scratch.js';
import { findingsOf, scriptedLoop } from '../../support/scripted-loop.js';
import { BROKEN, FIXED, HEADER, SUITE } from '../engine/project.js';

const task = (name, mark = ' ') => `- [${mark}] Make ${name} \`check: test -f ${name}\`\n`;
const makes = (...names) => ({ write: Object.fromEntries(names.map((name) => [name, `${name}\n`])) });
const listOf = (text, more = {}) => ({ files: { 'tasks.md': text, ...more }, done: [{ checklist: 'tasks.md' }] });
const itemsOf = ({ events }) => events.filter(({ type }) => type === 'turn.started').map(({ item }) => item);

test('items are done one a turn, children first, and a tick changes one byte', async () => {
  const text =
    `\uFEFF# Plan\n\n1. [ ] Make a \`check: test -f a\`\n   ${task('b')}\n\`\`\`\n${task('never')}\`\`\`\n- [X] Old`.replaceAll(
      '\n',
      '\r\n',
    );
  const { run, folder, maker } = scriptedLoop({ ...listOf(text), turns: [makes('b'), makes('a')] });
  const result = await run();
  expect(result.ending).toMatchObject({ outcome: 'done', turns: 2 });
  expect(itemsOf(result)).toEqual(['Make b', 'Make a']);
  expect(readText(folder, 'tasks.md')).toBe(
    text.replace('[ ] Make a', '[x] Make a').replace('[ ] Make b', '[x] Make b'),
  );
  expect(maker.prompts()[0]).toMatch(/Make b[\s\S]*Do this item and no other/);
  expect(maker.prompts()[1]).toContain('Turn 1 changed b');
});

test("the maker's own ticks and edits count for nothing, in this run or the next", async () => {
  const turns = [{ write: { 'tasks.md': task('a', 'x') } }];
  const { run, folder } = scriptedLoop({ ...listOf(task('a') + task('b')), turns, caps: { retries: 1 } });
  for (const _ of [1, 2])
    expect((await run()).ending).toMatchObject({ outcome: 'stopped', reason: 'items-parked', turns: 2 });
  expect(readText(folder, 'tasks.md')).toBe(task('a') + task('b'));
});

test('in a long list a turn runs the latest commands, and done still needs every one', async () => {
  const old = Array.from({ length: 30 }, (_, at) => `old${at}`);
  const list = listOf(old.map((name) => task(name, 'x')).join('') + task('a') + task('b'), makes(...old).write);
  const result = await scriptedLoop({
    ...list,
    turns: [makes('a'), { write: { b: 'b', old0: null } }, makes('old0')],
  }).run();
  const checks = result.events.filter(({ type }) => type === 'check.ended');
  expect(checks.map(({ conditions }) => conditions.length)).toEqual([31, 13, 33, 33]);
  expect(result.ending).toMatchObject({ outcome: 'done', turns: 3 });
});

test('an item out of retries is parked with its edits set aside, and the others go on', async () => {
  const turns = [makes('junk1'), makes('junk2'), makes('b')];
  const { run, folder, donewhen } = scriptedLoop({ ...listOf(task('a') + task('b')), turns, caps: { retries: 2 } });
  expect((await run()).ending).toMatchObject({ reason: 'items-parked', turns: 3 });
  expect(git(folder, 'status', '--short').split('\n')).toEqual([' M tasks.md', '?? b']);
  expect(readText(folder, 'tasks.md')).toBe(task('a') + task('b', 'x'));
  expect((await donewhen('diff', '--turn', '2')).stdout).toContain('+junk2');
});

test('an item is not accepted while it breaks an accepted item, or a test of a suite that is still red', async () => {
  const later = `${HEADER}test('later', () => assert.ok(require('node:fs').existsSync('c')));\n`;
  const list = listOf(task('a') + task('b') + task('c'), {
    'sum.js': FIXED,
    'sum.test.js': SUITE,
    'later.test.js': later,
  });
  const turns = [
    makes('a'),
    { write: { a: null, b: 'b' } },
    { write: { a: 'a', 'sum.js': 'exports.sum = () => 5;\n' } },
    { write: { 'sum.js': FIXED } },
    makes('c'),
  ];
  const result = await scriptedLoop({ ...list, done: [...list.done, 'node --test'], turns }).run();
  expect(itemsOf(result)).toEqual(['Make a', 'Make b', 'Make b', 'Make b', 'Make c']);
  expect(result.ending.outcome).toBe('done');
});

const untidy = (text, turns) => ({
  files: { 'tasks.md': text, 'sum.js': BROKEN, 'sum.test.js': SUITE },
  done: [{ checklist: 'tasks.md' }, { unbroken: 'node --test' }],
  caps: { retries: 1 },
  turns,
});

test('no maker of an item is told to mend old failures, or the list', async () => {
  const { run, maker } = scriptedLoop(untidy(task('a') + task('b'), [makes('a'), makes('b')]));
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 2 });
  for (const prompt of maker.prompts()) {
    expect(prompt).toMatch(/not held against you[^#]*- adds \[old/);
    expect(prompt).not.toContain('What fails now');
  }
});

test('beside old failures, an item still may not bend a test to its work', async () => {
  const write = { a: 'a', 'sum.js': 'exports.sum = () => 7;\n', 'sum.test.js': SUITE.replace('0), 2', '0), 7') };
  const turns = [{ write }, { say: 'BLOCKED: No.' }];
  const result = await scriptedLoop(untidy(task('a') + task('b'), turns)).run();
  expect(findingsOf(result)[1]).toContain('test-change');
});

test('an item that the maker gives up untouched is parked, whatever the checker says', async () => {
  const turns = [{ say: 'BLOCKED: Which months?' }];
  const { run, folder } = scriptedLoop({ ...listOf('- [ ] Support months\n'), turns, verdicts: ['PASS'] });
  expect((await run()).ending).toMatchObject({ reason: 'items-parked', turns: 1 });
  expect(readText(folder, 'tasks.md')).toBe('- [ ] Support months\n');
});

test("an item's command is guarded like any other", async () => {
  const list = listOf('- [ ] Fix sum `check: node --test`\n', {
    'sum.js': 'exports.sum = () => 2;\n',
    'sum.test.js': SUITE,
  });
  const { run, folder } = scriptedLoop({
    ...list,
    turns: [{ write: { 'sum.test.js': SUITE.replace('3), 5', '3), 2') } }],
  });
  expect((await run()).ending).toMatchObject({ reason: 'items-parked', turns: 2 });
  expect(readText(folder, 'sum.test.js')).toBe(SUITE);
});

test('an item that was ticked before is not taken again, but its command must pass in the end', async () => {
  const result = await scriptedLoop({ ...listOf(task('a', 'x') + task('b')), turns: [makes('b'), makes('a')] }).run();
  expect(itemsOf(result)).toEqual(['Make b', undefined]);
  expect(result.ending.outcome).toBe('done');
});

const story = (id, more) => ({ id, title: `Story ${id}`, passes: false, ...more });
const stories = (userStories, more) => ({
  files: { 'prd.json': JSON.stringify({ project: 'P', ...more, userStories }, null, 4) },
  done: [{ checklist: 'prd.json' }],
});

test('stories go by priority and dependency, and the checker holds them to their criteria', async () => {
  const list = stories([
    story('A', { priority: 2, acceptanceCriteria: ['it greets'] }),
    story('B', { priority: 1, dependsOn: ['C'] }),
    story('C', { priority: 3 }),
  ]);
  const { run, checker, maker, folder } = scriptedLoop({ ...list, verdicts: ['FAIL it only waves', 'PASS'] });
  const result = await run();
  expect(itemsOf(result)).toEqual(['A', 'A', 'C', 'B']);
  expect(checker.prompts()[0]).toContain('- it greets');
  expect(maker.prompts()[1]).toContain('it only waves');
  expect(readText(folder, 'prd.json')).toBe(list.files['prd.json'].replaceAll('false', 'true'));
  expect(result.events[0].caps).toMatchObject({ turns: 9, costUsd: 7.5 });
});

test.each([false, true])(
  'with land: branch each item is one commit, also across continue (worktree: %s)',
  async (worktree) => {
    const list = stories(
      ['a', 'b', 'c'].map((id) => story(id, { notes: `\`check: test -f ${id}\`` })),
      { branchName: 'feature/x' },
    );
    const { run, donewhen, folder } = scriptedLoop({
      ...list,
      worktree,
      land: 'branch',
      turns: ['a', 'b', 'c'].map((id) => makes(id)),
    });
    expect((await run('--max-turns', '2')).ending).toMatchObject({
      reason: 'turn-cap',
      landing: { result: 'branched' },
    });
    expect((await donewhen.json('continue')).ending.outcome).toBe('done');
    expect(git(folder, 'log', '--format=%s', 'feature/x').split('\n')).toEqual([
      'c: Story c',
      'b: Story b',
      'a: Story a',
      'Start',
    ]);
    expect(git(folder, 'show', 'feature/x:prd.json')).not.toContain('false');
    expect(git(folder, 'branch', '--format=%(refname:short)').split('\n')).toEqual(['feature/x', 'main']);
  },
);

test.each([
  ['nothing could verify', listOf('- [ ] Make it nice\n'), /Nothing could verify "Make it nice" in tasks\.md/],
  ['has no task', listOf('# Plan\n'), /tasks\.md:1:1: there is no task/],
  ['is not there', { done: [{ checklist: 'tasks.md' }] }, /tasks\.md/],
  [
    'is cut short',
    { ...stories([]), files: { 'prd.json': '{\n  "userStories": [\n' } },
    /prd\.json:3:1: this is not valid JSON/,
  ],
  ['lacks a field', stories([{ id: 'A', title: 'T' }]), /prd\.json:4:9: story A needs "passes"/],
  ['goes in a circle', stories([story('A', { dependsOn: ['B'] }), story('B', { dependsOn: ['A'] })]), /A > B > A/],
])('a list that %s is refused, and nothing is spent', async (_, list, message) => {
  const { run, maker } = scriptedLoop(list);
  const { exitCode, events } = await run();
  expect([exitCode, events]).toMatchObject([2, [{ type: 'error', message: expect.stringMatching(message) }]]);
  expect(maker.prompts()).toEqual([]);
});
