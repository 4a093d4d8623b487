import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLoop } from '../../../src/core/config/parse.ts';
import { applyFix, loopOf, read } from './read.js';

/** `▸` marks where the one error must point. */
function errorIn(marked) {
  const text = marked.replace('▸', '');
  const before = marked.slice(0, marked.indexOf('▸')).replace('\uFEFF', '').split('\n');
  const { loop, problems } = read(text);
  expect(loop).toBeNull();
  expect(problems).toMatchObject([{ severity: 'error', line: before.length, column: before.at(-1).length + 1 }]);
  return { ...problems[0], text };
}

test.each([
  ['▸', '`done` needs a condition'],
  ['▸done: []', '`done` needs a condition'],
  ['▸- npm test', 'must be a mapping'],
  ['done: a\n▸maxTurns: 4', '`caps: { turns: ... }`'],
  ['done: a\n▸name: x', 'named by its file'],
  ['done: a\n▸colour: x', 'Use goal, goalFile, done'],
  ['done:\n  - run: a\n    ▸caps: {}', 'top level'],
  ['done:\n  - run: a\n    ▸status: 200', 'goes with `http` conditions'],
  ['done:\n  - run: a\n    ▸file: b', 'two conditions'],
  ['done:\n  - run: a\n    ▸run: b', 'given twice'],
  ['done:\n  - a\n  - ▸timeout: 1s', 'part of the one above'],
  ['done:\n  - ▸signal: DONE', "only the maker's word"],
  ['done:\n  - ▸number: n', 'needs a bound'],
  ['done:\n  - { number: n, ▸atLeast: 5, atMost: 1 }', 'No number is'],
  ['done:\n  - ▸coverage: c', 'Add `atLeast: 90%`'],
  ['done:\n  - { coverage: c, atLeast: ▸101 }', 'from 0 to 100'],
  ['done:\n  - { run: c, ▸atLeast: 90 }', 'having'],
  ['done:\n  - { run: c, matches: ▸"(" }', 'Unterminated group'],
  ['done:\n  - { file: c, at: ▸"$[" }', 'JSONPath'],
  ['done:\n  - { file: c, equals: ▸.inf }', 'JSON value'],
  ['done:\n  - http: ▸ftp://x', 'http://'],
  ['done:\n  - ▸run:', 'it is empty'],
  ['done: [{ run: a, name: x }, { run: b, ▸name: x }]', 'has this name'],
  ['done: [{ checklist: a }, { ▸checklist: b }]', 'one checklist'],
  ['checker: off\ndone: [{ ▸judge: a }]', 'checker, which is off'],
  ['done: a\ngoal: g\n▸goalFile: f', 'Keep one'],
  ['done: a\nagent: { use: claude, ▸command: c }', 'Keep one'],
  ['done: a\nagent: { args: ▸--a --b }', 'one argument an item'],
  ['done: a\nchecker: { use: codex, ▸agentFile: c }', 'Only Claude Code'],
  ['done: a\nversion: ▸2', 'only version'],
  ['done: a\nprotect: ▸"a[b"', 'not a valid glob'],
  ['done: a\nprotect: [a, ▸"!b"]', '`editable`'],
  ['done: a\neditable: ▸/etc/**', 'relative'],
  ['done: a\nschedule: { cron: ▸"61 * * * *" }', 'minute'],
  ['done: a\nschedule: { cron: ▸every day }', 'five cron fields'],
  ['done: a\nschedule: { cron: ▸0 0 31 2 * }', 'never comes'],
  ['done: a\n▸---\ndone: b', 'one loop'],
  ['done: a\n? ▸[b]', 'as a key'],
  ['done: ▸!!binary true', 'in quotes'],
  ['done:\n  - a\n   ▸- b', 'joins this line'],
  ['done: &a [▸*a]', 'inside what it names'],
  ['\uFEFF▸goals: x\r\ndone: a', 'Did you mean `goal`'],
])('%j', (marked, words) => {
  expect(errorIn(marked).message).toContain(words);
});

const CAPS = ['turns', 'cost', 'time', 'stall', 'tokens', 'steps', 'turnTime', 'silence', 'reviews', 'retries', 'wait'];

test.each(CAPS)('nothing switches the %s cap off', (cap) => {
  for (const value of ['0', '-1', '0s', '$0', '0.0', '.inf', 'Infinity', 'unlimited', 'none', 'false']) {
    expect(errorIn(`done: a\ncaps:\n  ${cap}: ▸${value}`).message).toContain('A cap cannot be turned off');
  }
  for (const value of ['null', '.nan', '1e999', '0x10', '9'.repeat(30), '[1]', '""', '1,50', '5 bananas', '1h30']) {
    expect(errorIn(`done: a\ncaps:\n  ${cap}: ▸${value}`).message).toContain(`caps.${cap}`);
  }
});

test.each([
  ['▸dnoe: a', 'done: a'],
  ['▸until: a', 'done: a'],
  ['done: a\ncaps: {▸turns:4}', 'done: a\ncaps: {turns: 4}'],
  ['done:\n  ▸-run: a', 'done:\n  - run: a'],
  ['▸```yaml\ndone: a\n```\n', 'done: a\n'],
  ['done:▸\u00a0a', 'done: a'],
  ['done: a\ncaps:\n▸\u00a0\u00a0turns: 2', 'done: a\ncaps:\n  turns: 2'],
  ['done: a\ncaps: { ▸max_iterations: 4 }', 'done: a\ncaps: { turns: 4 }'],
  ['done: a\ncaps: { time: ▸30 }', 'done: a\ncaps: { time: 30m }'],
  ['done: a\nagent: ▸claude-code', 'done: a\nagent: claude'],
  ['done:\n  - ▸command: a', 'done:\n  - run: a'],
  ['done:\n  - coverage: a\n    ▸at_least: 90', 'done:\n  - coverage: a\n    atLeast: 90'],
  ['done:\n  - coverage: a\n    atLeast: ▸0.9', 'done:\n  - coverage: a\n    atLeast: 90%'],
  ['done:\n  - http: ▸localhost:3000/up', 'done:\n  - http: http://localhost:3000/up'],
  ['done:\n  - file: a\n    at: ▸items', 'done:\n  - file: a\n    at: $.items'],
  ['done:\n  - file: a\n    matches: ▸/^ok/', 'done:\n  - file: a\n    matches: ^ok'],
  ['done: a\nprotect: ▸test\\data', 'done: a\nprotect: test/data'],
  ['done:\n▸\t- a', 'done:\n  - a'],
  ['done:\n  - run: ▸true', 'done:\n  - run: "true"'],
  ['done:\n  - run: ▸! grep TODO a', 'done:\n  - run: "! grep TODO a"'],
  ['done:\n  - run: ▸[ -f a ]', 'done:\n  - run: "[ -f a ]"'],
  ['done:\n  - run: ▸[ -f a ] && b', 'done:\n  - run: "[ -f a ] && b"'],
  ['done:\r\n  - run: ▸grep a: b\r\n', 'done:\r\n  - run: "grep a: b"\r\n'],
  ['done:\n  - ▸grep a: b', 'done:\n  - "grep a: b"'],
  ['done:\n  - run: ▸"$X" --y', `done:\n  - run: '"$X" --y'`],
  ['done: a\nprotect: ▸*.snap', 'done: a\nprotect: "*.snap"'],
  ['done: a\nschedule:\n  cron: ▸*/5 * * * *', 'done: a\nschedule:\n  cron: "*/5 * * * *"'],
])('the fix for %j', (marked, fixed) => {
  const { text, fix } = errorIn(marked);
  expect(applyFix(text, fix)).toBe(fixed);
  expect(loopOf(fixed).done).toHaveLength(1);
});

test('independent faults are reported together, in order', () => {
  const { problems } = read('caps: { turns: 0 }\nagent: robot\ndone: [{ rnu: a }]');
  expect(problems.map(({ line }) => line)).toEqual([1, 2, 3]);
});

test('`config` is no name for a loop', () => {
  expect(parseLoop('done: a', { name: 'Config', file: 'Config.yaml' }).problems[0].message).toContain('reserved');
});

test('input that is made to be large is refused', () => {
  const levels = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`);
  expect(read(['k0: &k0 [x]', ...levels].join('\n')).problems[0].message).toContain('aliases');
  expect(read(`goal: ${'x'.repeat(300_000)}`).problems[0].message).toContain('256 KB');
  expect(read(`done: [${Array(101).fill('a')}]`).problems[0].message).toContain('at most 100 items');
  expect(read(`done: [${'! a,'.repeat(5000)}]`).problems).toHaveLength(50);
  expect(read(`done: ${'['.repeat(20_000)}`).loop).toBeNull();
});

test('any text gives a loop or an error inside the file, and no message has a control character', async () => {
  const keys = [
    'done',
    'run',
    'file',
    'caps',
    'turns',
    'agent',
    'env',
    'equals',
    'atLeast',
    'constructor',
    '__proto__',
  ];
  const marks = [
    '\n',
    '\n  ',
    '\n  - ',
    '\r\n',
    '\t',
    '{',
    '}',
    '[',
    ']',
    ', ',
    '"',
    '&a ',
    '*a',
    '<<: ',
    '! ',
    '? ',
    '\x1b',
  ];
  const token = fc.constantFrom(
    ...keys.map((key) => `${key}: `),
    ...marks,
    'a',
    '0',
    '5m',
    'true',
    '!!set ',
    '!!binary ',
  );
  const property = fc.property(
    fc.constantFrom('', 'done:\n  - '),
    fc.array(token, { maxLength: 12 }),
    (start, tokens) => {
      const text = start + tokens.join('');
      const { loop, problems } = read(text);
      expect(loop === null).toBe(problems.some(({ severity }) => severity === 'error'));
      for (const { start, end, message } of problems) {
        expect(start <= end && end <= text.length).toBe(true);
        expect(message).not.toMatch(/\p{Cc}|Invalid input|undefined/u);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
