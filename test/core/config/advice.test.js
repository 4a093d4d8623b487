import { expect, test } from 'vitest';
import { isUnprovable } from '../../../src/core/config/advice/mood.ts';
import { scratchFolder } from '../../support/scratch.js';
import { applyFix, loopOf, packageJson, read } from './read.js';

const folder = scratchFolder({
  ...packageJson({ test: 'node --test', lint: 'eslint .', soft: 'jest || true', start: 'node .' }),
  'package-lock.json': '{}',
  'web/package.json': '{}',
});

/** The text after the fix for its one piece of advice, which must leave none. */
function fixed(text) {
  const { problems } = read(text, folder);
  expect(problems).toMatchObject([{ severity: 'advice' }]);
  const result = applyFix(text, problems[0].fix);
  expect(read(result, folder).problems).toEqual([]);
  return result;
}

test.each([
  ['done:\n  - run:npm test', 'done:\n  - { run: npm test }'],
  ['done: “npm test”', 'done: npm test'],
  ['done: all the tests pass', 'done: npm test'],
])('the slip in %j is mended', (text, mended) => {
  expect(fixed(text)).toBe(mended);
});

test('a folder or a checklist that is not there is pointed out', () => {
  const { problems } = read('done: [{ run: a, cwd: gone }, { run: a, cwd: . }, { checklist: gone.md }]', folder);
  expect(problems.map(({ message }) => message.split('.')[0])).toEqual([
    'There is no such folder',
    'There is no such file',
  ]);
});

test.each([
  ['npm test || true', 'npm test'],
  ['npm test ||:', 'npm test'],
  ['npm test || exit 0', 'npm test'],
  ['npm test || echo "it failed; sorry"', 'npm test'],
  ['npm test; true', 'npm test'],
  ['npm test; echo $?', 'npm test'],
  ['(a || true) && b', '(a) && b'],
  ['npm test &', 'npm test'],
  ['flake8 --exit-zero src', 'flake8 src'],
  ['jest --passWithNoTests', 'jest'],
  ['jest --watchAll', 'jest'],
  ['tsc -w --noEmit', 'tsc --noEmit'],
  ['vitest watch', 'vitest run'],
  ['cargo watch -x test', 'cargo test'],
  ['npm run test:watch', 'npm run test'],
  ['jest -u', 'jest'],
  ['pytest -x -q', 'pytest -q'],
  ['pytest --lf', 'pytest'],
  ['eslint --fix .', 'eslint .'],
  ['prettier --write .', 'prettier --check .'],
  ['gofmt -l .', 'test -z "$(gofmt -l .)"'],
  ['curl -s localhost', 'curl --fail -s localhost'],
  ['echo done', 'npm test'],
  ['npm run lnit', 'npm run lint'],
  ['npm run soft', 'jest'],
])('%s becomes %s', (command, better) => {
  for (const text of [`done:\n  - run: ${JSON.stringify(command)}\n`, `done: [${JSON.stringify(command)}]`]) {
    expect(loopOf(fixed(text)).done[0].command).toBe(better);
  }
});

test.each([
  'run: npm test',
  'run: jest --watchAll=false',
  'run: npm test -w web',
  'run: "grep -q \'|| true\' script.sh"',
  'run: a || { echo failed; exit 1; }',
  'run: set -e; a; echo ok',
  'run: a && echo ok',
  'run: python -u check.py',
  'run: curl -fsS localhost',
  'run: npm test | tail -5',
  '{ run: a || true, contains: fine }',
  '{ number: grep -c TODO a || true, atMost: 0 }',
  '{ run: npm run other, cwd: web }',
  'run: npm test # the whole suite',
])('%s needs no advice', (condition) => {
  expect(read(`done:\n  - ${condition}`, folder).problems).toEqual([]);
});

test.each([
  ['done:\r\n  - file: a.md # mine\r\n', 'done:\r\n  - file: a.md # mine\r\n    contains: the text that proves it\r\n'],
  ['done: [{ file: a.md }]', 'done: [{ file: a.md, contains: the text that proves it }]'],
  ['done:\n  - http: http://localhost:1', 'done:\n  - http: http://localhost:1\n    start: npm start'],
  ['done:\n  - npm start', 'done:\n  - { http: http://localhost:3000/, start: npm start }'],
  ['done:\n  - a\n  - judge: It looks good\n', 'done:\n  - a\n  - run: npm run lint\n'],
  ['done:\n  - judge: It has docs', 'done:\n  - run: npm test\n  - judge: It has docs'],
  ['done: [{ judge: It has docs }]', 'done: [{ run: npm test }, { judge: It has docs }]'],
  ['done:\n  judge: It has docs\n  name: x', 'done:\n  - run: npm test\n  - judge: It has docs\n    name: x'],
  ['done: { coverage: c, atLeast: 0 }', 'done: { coverage: c, atLeast: 80% }'],
  ['done: { run: c, repeat: 500 }', 'done: { run: c, repeat: 10 }'],
  ['done:\n  - a\n  - a\n  - b', 'done:\n  - a\n  - b'],
  ['done: a\neditable: ["**", b]', 'done: a\neditable: [b]'],
  ['done: a | tail\nshell: sh', 'done: a\nshell: sh'],
  ['done: a\nschedule: { cron: 0 3 * * * }', 'done: a\nschedule: { cron: 0 3 * * *, dailyCost: 5 }'],
  ['goal: Fix bug #12\ndone: a', 'goal: "Fix bug #12"\ndone: a'],
])('the fix for %j', (text, expected) => {
  expect(fixed(text)).toBe(expected);
});

test.each([
  'no more findings',
  'The code is clean.',
  'it looks good',
  'there are no remaining issues',
  'everything works',
  'the UI feels polished',
  'the reviewer is satisfied',
  'the library is production-ready',
  'the parser is fast enough',
  'there is nothing left to improve',
  'LGTM',
  'fix all the bugs',
])('"%s" is a mood', (statement) => {
  expect(isUnprovable(statement)).toBe(true);
});

test.each([
  'Every exported function has a doc comment',
  'there are no more TODO comments in src',
  'the banner says "looks good"',
  'the new parser is faster than 10 ms on the sample',
  'git status is clean',
])('"%s" is not a mood', (statement) => {
  expect(isUnprovable(statement)).toBe(false);
});
