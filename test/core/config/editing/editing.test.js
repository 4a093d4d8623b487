import { expect, test } from 'vitest';
import { complete } from '../../../../src/core/config/editing/complete.ts';
import { conditionOffsets } from '../../../../src/core/config/editing/cursor.ts';
import { explainKeyAt } from '../../../../src/core/config/editing/hover.ts';
import { expand } from '../../../../src/core/config/editing/snippets.ts';
import { CONDITION_KINDS } from '../../../../src/core/config/schema/conditions.ts';
import { scratchFolder } from '../../../support/scratch.js';
import { loopOf, packageJson, read } from '../read.js';

const folder = scratchFolder({
  ...packageJson({ test: 'jest', lint: 'eslint .', '$1 odd: one': 'x' }, { packageManager: 'pnpm@9.0.0' }),
  Makefile: 'docs:\n\tx\n',
});

/** `▸` is the cursor. */
const at = (marked) => [marked.replace('▸', ''), marked.indexOf('▸')];
const offered = (marked, where = folder) => complete(...at(marked), where ?? undefined)?.items ?? [];
const labels = (marked) => offered(marked).map(({ label }) => label);

/** As VS Code inserts a snippet: later lines get the indentation of the first. */
function accept(marked, label, where = folder) {
  const [text, offset] = at(marked);
  const { start, end, items } = complete(text, offset, where ?? undefined);
  const [indent] = /^ */.exec(text.slice(text.lastIndexOf('\n', start - 1) + 1));
  const inserted = expand(items.find((item) => item.label === label).snippet).replaceAll('\n', `\n${indent}`);
  return text.slice(0, start) + inserted + text.slice(end);
}

test.each([
  ['done: a\n▸', ['goal', 'caps', 'schedule'], ['done', 'Tests pass']],
  ['ca▸\ndone: a', ['caps'], []],
  ['done: a\r\ncaps:\r\n  turns: 2\r\n  ▸\r\n', ['cost', 'time'], ['turns']],
  ['caps: { turns: 2, ▸ }', ['cost'], ['turns']],
  ['agent: ▸', ['claude', 'copilot'], ['use']],
  ['agent:\n  ▸', ['use', 'model'], ['agentFile']],
  ['agent: { permissions: ▸ }', ['project', 'least', 'full'], []],
  ['agent:\n  allow:\n    - ▸', ['pnpm test'], ['run']],
  ['done:\n  - ▸', [...CONDITION_KINDS, 'pnpm run lint', 'make docs', 'Health check'], ['timeout']],
  ['done:\n  - run: pnpm r▸', ['pnpm run lint'], ['run']],
  ['done:\n  - coverage: c\n    ▸', ['atLeast', 'metric', 'timeout'], ['run', 'contains', 'coverage']],
  ['done:\n  - coverage: c\n    metric: ▸', ['branches'], []],
  ['done:\n  http: u\n  ▸', ['status', 'contains'], ['metric']],
  ['done: [{ number: n, ▸ }]', ['atMost'], ['status']],
  ['done: [▸]', ['pnpm test'], []],
  ['caps:\n  cost: ▸', ['5'], []],
])('%j', (marked, present, absent) => {
  expect(labels(marked)).toEqual(expect.arrayContaining(present));
  expect(labels(marked).filter((label) => absent.includes(label))).toEqual([]);
});

test.each(['goal: ▸', 'goal: |\n  ▸', '# ▸', 'env:\n  ▸', 'caps:\n  cost: 2▸', 'done:\n  - judge: ▸'])(
  'nothing is offered at %j',
  (marked) => {
    expect(labels(marked)).toEqual([]);
  },
);

test.each([
  ['done:\n  - a\n  ▸', 'regression', 'done:\n  - a\n  - regression: pnpm test'],
  ['done:\n  - run: pnpm r▸', 'pnpm run lint', 'done:\n  - run: pnpm run lint'],
  ['done:\n  - fi▸le: a', 'http', 'done:\n  - http: a'],
  ['do▸', 'done', 'done:\n  - '],
])('accepting at %j', (marked, label, expected) => {
  expect(accept(marked, label)).toBe(expected);
});

test("a script's name stays text in a snippet, in YAML and in the shell", () => {
  const command = "pnpm run '$1 odd: one'";
  expect(loopOf(accept('done:\n  - ▸', command)).done[0].command).toBe(command);
});

test.each(CONDITION_KINDS)('the snippet for %s makes one, and needs no advice', (kind) => {
  for (const marked of ['done:\n  - a\n  - ▸', 'done:\n- a\n- ▸', 'done:\n  - a\n  ▸']) {
    expect(read(accept(marked, kind, null))).toMatchObject({ loop: { done: [{}, { kind }] }, problems: [] });
  }
});

test('each of the eight recipes is a whole loop, or joins one, and needs no advice', () => {
  const recipes = offered('▸', null).filter(({ kind }) => kind === 'recipe');
  expect(recipes).toHaveLength(8);
  for (const { label } of recipes) {
    const whole = read(accept('▸', label, null));
    expect(whole.problems, label).toEqual([]);
    expect(loopOf(accept('done:\n  - ▸', label, null)).done).toEqual(whole.loop.done);
  }
  expect(accept('▸', 'Lint to zero')).toContain('  - run: pnpm run lint\n  - run: pnpm test\n');
});

test('completion and hover answer at every offset of a broken file', () => {
  const text = 'goal: "x\ndone:\n\t- {run: [a, *b\n  - ? constructor: &c *c\ncaps: {turns';
  for (let offset = 0; offset <= text.length; offset++) {
    expect(() => [complete(text, offset), explainKeyAt(text, offset)]).not.toThrow();
  }
});

test.each([
  ['caps: { st▸all: 2 }', 'Turns in a row without progress. Default: 3.'],
  ['done:\n  - ▸coverage: c', 'Options: `atLeast`, `metric`, `results`'],
  ['done:\n  - number: n\n    at▸Least: 1', 'The lowest value'],
  ['done:\n  - coverage: n\n    at▸Least: 1', 'The lowest coverage'],
  ['ag▸ent: x', 'Values: `claude`'],
])('the hover at %j', (marked, words) => {
  expect(explainKeyAt(...at(marked)).markdown).toContain(words);
});

test('values and unknown keys have no hover', () => {
  expect([explainKeyAt(...at('goal: ca▸ps')), explainKeyAt(...at('▸other: 1'))]).toEqual([undefined, undefined]);
});

test('each condition is found where it starts, also in a file with an error', () => {
  const text = 'done:\n  - a\n  - name: b\n    rnu: c';
  expect(conditionOffsets(text)).toEqual([text.indexOf('a'), text.indexOf('name')]);
  expect([conditionOffsets('done: a'), conditionOffsets('goal: a')]).toEqual([[6], []]);
});
