import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../../src/core/model/refusal.ts';
import { parseList, tickItem } from '../../../../src/core/proof/conditions/checklist/list.ts';

const titles = async (text) => (await parseList('tasks.md', text)).items.map(({ title, ticked }) => [title, ticked]);

test('tasks are found under any bullet, in quotes and under plain items, and not in code or comments', async () => {
  const text = [
    '* [ ] star\n+ [X] plus\n\n2) [ ] numbered\n',
    '> - [ ] quoted\n',
    '- plain\n\t- [ ] tabbed\n',
    'Text.\n\n    - [ ] indented code\n',
    '~~~\n- [ ] fenced\n~~~\n',
    '<!--\n- [ ] commented\n-->\n',
    '- [link](x)\n- [ ]\n',
  ].join('\n');
  expect(await titles(text)).toEqual([
    ['star', false],
    ['plus', true],
    ['numbered', false],
    ['quoted', false],
    ['tabbed', false],
  ]);
});

test("an item has its own plain bullets and command, and not its children's", async () => {
  const { items } = await parseList('t.md', '- [ ] Parent\n  - must be fast\n  - [ ] Child (`check: make child`)\n');
  expect(items).toMatchObject([
    { title: 'Child', command: 'make child' },
    { title: 'Parent', text: 'Parent\n- must be fast', command: undefined, dependsOn: ['Child'] },
  ]);
});

test.each([
  ['- [] Task', '- [x] Task'],
  ['- [ ]Task', '- [x]Task'],
  ['- [  ] Task', '- [x] Task'],
  ['1. [\u00A0] Task', '1. [x] Task'],
])('%j is an open task', async (line, ticked) => {
  const text = `- [x] Done\n\n${line}\n`;
  expect(await titles(text)).toEqual([
    ['Done', true],
    ['Task', false],
  ]);
  const after = tickItem(text, (await parseList('t.md', text)).items[1]);
  expect(after).toBe(`- [x] Done\n\n${ticked}\n`);
  expect(await titles(after)).toEqual([
    ['Done', true],
    ['Task', true],
  ]);
});

test.each([
  '- [~] Task',
  '- [-] Task',
  '-[ ] Task',
  '[ ] Task',
  '• [ ] Task',
  '☐ Task',
  '\x1b[1m- [ ] Task',
  '## [ ] Task',
  '| [ ] | Task |',
  '- **[ ] Task**',
])('%j is refused by its line', async (line) => {
  await expect(titles(`- [x] Done\n${line}\n`)).rejects.toThrow(/^tasks.md:2:\d+: .* looks like an open task/);
});

test('a task that Markdown takes for HTML is refused, and links and footnotes are no tasks', async () => {
  await expect(titles('- [x] Done\n\n<details>\n- [ ] Task\n</details>')).rejects.toThrow('tasks.md:4:3');
  expect(await titles('- [x] Done\n- [x](url)\n- [1] A source\n\n[*]: url\n')).toEqual([['Done', true]]);
});

test.each(['\uFEFF', ''])('a list in UTF-16 is refused for that', async (mark) => {
  await expect(titles(`${Buffer.from(`${mark}- [ ] Task\n`, 'utf16le')}`)).rejects.toThrow('is in UTF-16');
});

test('two tasks with one title are two items', async () => {
  expect((await parseList('t.md', '- [ ] Test\n- [ ] Test\n')).items.map(({ id }) => id)).toEqual(['Test', 'Test (2)']);
});

const pieces = [
  '- [ ] a',
  '- [x] b',
  '  - [ ] c',
  '1. [ ] d',
  '```',
  '> ',
  '<!--',
  '-->',
  '\n',
  '\r\n',
  '\r',
  '\t',
  '\uE0000\uE001',
  '\uFEFF',
  '😀',
  '`check: x`',
  '- ',
  '- []e',
  '- [~] f',
];
const json = [
  '{"userStories":[',
  '{"id":1,"title":"t","passes":false}',
  '{"id":"2","title":"u","passes":true,"dependsOn":[1]}',
  ',',
  ']}',
  'null',
  '[',
  '"',
];

test.each([
  ['t.md', pieces],
  ['prd.json', json],
])('any %s is read or refused, and a tick ticks that item and no other', async (path, parts) => {
  const texts = fc.array(fc.constantFrom(...parts), { maxLength: 14 }).map((chosen) => chosen.join(''));
  const ticksOne = fc.property(texts, async (text) => {
    const list = await parseList(path, text).catch((error) => expect(error).toBeInstanceOf(Refusal) && undefined);
    for (const item of list?.items.filter(({ ticked }) => !ticked) ?? []) {
      const after = await parseList(path, tickItem(text, item));
      expect(after.items.map(({ ticked }) => ticked)).toEqual(list.items.map((each) => each.ticked || each === item));
    }
  });
  await fc.assert(ticksOne, { seed: 7, numRuns: 3000 });
});

test.each([
  ['t.md', `${'> '.repeat(50_000)}- [ ] deep`],
  ['t.md', `${'- '.repeat(50_000)}x`],
  ['t.md', `- [ ] ${'`check:'.repeat(50_000)}`],
  ['prd.json', '['.repeat(100_000)],
])('a hostile %s is read or refused, not crashed on', async (path, text) => {
  expect(
    await parseList(path, text).then(
      () => 'read',
      (error) => error.name,
    ),
  ).toMatch(/^(read|Refusal)$/);
});
