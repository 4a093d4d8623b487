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
