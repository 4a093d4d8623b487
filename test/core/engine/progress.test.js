import { expect, test } from 'vitest';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { BROKEN, FIXED, failing, HEADER, SUITE } from './project.js';

const caps = { turns: 10 };
const outcomes = ({ events }) => events.filter(({ type }) => type === 'turn.ended');
const source = (text) => ({ write: { 'sum.js': text } });
const tenTurns = (step) => Array.from({ length: 10 }, (_, at) => step(at + 1));

test.each([
  ['changes nothing', [{}], 'no-change'],
  ['renames and reverts', tenTurns((n) => source(n % 2 ? BROKEN.replaceAll('a', 'x') : BROKEN)), 'back-and-forth'],
  ['edits busily to no effect', tenTurns((n) => source(`${'// thinking\n'.repeat(n)}${BROKEN}`)), 'same-failure'],
  [
    'fails in a new way each time',
    tenTurns((n) => source(`exports.sum = (a, b) => (b ? ${n + 5} : a);\n`)),
    'same-failure',
  ],
  ['breaks the file in a new way each time', tenTurns((n) => source(`oops${'x'.repeat(n)}();\n`)), 'same-failure'],
  [
    'adds passing tests',
    tenTurns((n) => ({ write: { [`n${n}.test.js`]: `${HEADER}test('n${n}', () => {});\n` } })),
    'same-failure',
  ],
  [
    'pushes the failing line down',
    tenTurns((n) => ({ write: { 'sum.test.js': '\n'.repeat(n) + SUITE } })),
    'same-failure',
  ],
  [
    'commits its busywork',
    tenTurns((n) => ({ ...source(`// ${n}\n${BROKEN}`), shell: 'git commit -qam wip' })),
    'same-failure',
  ],
])('a maker that %s stops by turn 3', async (_, turns, stallKind) => {
  const result = await scriptedLoop({ ...failing, caps, turns }).run();
  expect(result.ending).toMatchObject({ outcome: 'stopped', reason: 'stalled', turns: 3 });
  expect(outcomes(result).at(-1).stallKind).toBe(stallKind);
});

const sixTests = `${HEADER}for (const n of [1, 2, 3, 4, 5, 6]) test('case ' + n, () => assert.ok(require('./sum.js') >= n));\n`;
const level = (n) => source(`module.exports = ${n};\n`);

test('a maker that fixes one of six tests a turn finishes', async () => {
  const files = { ...level(0).write, 'sum.test.js': sixTests };
  const { ending } = await scriptedLoop({
    ...failing,
    files,
    caps: { ...caps, stall: 1 },
    turns: tenTurns(level),
  }).run();
  expect(ending).toMatchObject({ outcome: 'done', turns: 6 });
});

test('breaking a test and mending it again is not progress', async () => {
  const files = { ...level(3).write, 'sum.test.js': sixTests };
  const { ending } = await scriptedLoop({
    ...failing,
    files,
    caps,
    turns: tenTurns((n) => level(n % 2 ? 1 : 3)),
  }).run();
  expect(ending).toMatchObject({ reason: 'stalled', turns: 3 });
});

test('one long test that gets further each turn is progress', async () => {
  const steps = [1, 2, 3, 4].map((n) => `  assert.ok(require('./sum.js') >= ${n});\n`).join('');
  const files = { ...level(0).write, 'sum.test.js': `${HEADER}test('journey', () => {\n${steps}});\n` };
  const result = await scriptedLoop({ ...failing, files, caps: { ...caps, stall: 1 }, turns: tenTurns(level) }).run();
  expect(result.ending).toMatchObject({ outcome: 'done', turns: 4 });
  expect(outcomes(result)[0].summary).toBe('journey gets further');
});

test('a suite that loads for the first time is progress', async () => {
  const files = { 'sum.js': 'not javascript', 'sum.test.js': SUITE };
  const result = await scriptedLoop({ ...failing, files, caps, turns: [source(BROKEN)] }).run();
  expect(outcomes(result).map(({ progress }) => progress)).toEqual(['better', 'none', 'none', 'none']);
});

test('output with nothing to count leaves the counter alone while it is new, times aside', async () => {
  const say = (word, n) => ({ write: { 'why.txt': `${word} after ${n * 17}ms\n` } });
  const turns = [say('no socket', 1), say('no table', 2), say('no table', 3), say('no socket', 4), say('no table', 5)];
  const result = await scriptedLoop({
    files: say('no config', 9).write,
    done: ['cat why.txt; exit 1'],
    caps,
    turns,
  }).run();
  expect(outcomes(result).map(({ stall }) => stall)).toEqual([0, 0, 1, 2, 3]);
});

test('work on a green suite that waits for its signal stalls only when it stops changing', async () => {
  const turns = [source('// 1\n'), source('// 2\n'), {}];
  const loop = { files: {}, done: ['test -e .donewhen', { signal: 'COMPLETE' }], caps: { turns: 10, stall: 1 }, turns };
  expect(outcomes(await scriptedLoop(loop).run()).map(({ stall }) => stall)).toEqual([0, 0, 1]);
});

test.each([
  ['adds a test that fails', { 'new.test.js': `${HEADER}test('new', () => assert.fail());\n` }, 'better'],
  ['breaks the tests that passed', { 'sum.js': BROKEN }, 'none'],
])('towards a regression, a maker that %s', async (_, write, progress) => {
  const files = { 'sum.js': FIXED, 'sum.test.js': SUITE };
  const loop = { files, done: [{ regression: 'node --test' }], caps: { turns: 1 }, turns: [{ write }] };
  expect(outcomes(await scriptedLoop(loop).run())).toMatchObject([{ progress }]);
});
