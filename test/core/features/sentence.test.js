import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { subjectOf } from '../../../src/core/config/defaults.ts';
import { printLoop } from '../../../src/core/config/print.ts';
import { parseGoalSentence } from '../../../src/core/features/sentences/sentence.ts';
import { scratchFolder } from '../../support/scratch.js';
import { loopOf, packageJson } from '../config/read.js';

const folder = scratchFolder(
  packageJson({ test: 't', lint: 'l', build: 'b', typecheck: 'c', coverage: 'v', 'test:e2e': 'e' }),
);
const parse = (sentence) => parseGoalSentence(sentence, folder);
const [TESTS, LINT, BUILD] = ['run npm test', 'run npm run lint', 'run npm run build'];

const UNBROKEN = 'unbroken npm test';

test('the sentence of the manual', () => {
  const sentence = 'npm test exits 0 AND coverage >= 90% AND lint is clean, or stop after 4 turns';
  expect(printLoop(parse(`/goal ${sentence}`))).toBe(`goal: npm test exits 0 AND coverage >= 90% AND lint is clean
done:
  - run: npm test
  - coverage: npm run coverage
    atLeast: 90%
  - run: npm run lint
caps: { turns: 4 }
`);
});

test.each([
  ['all tests in test/auth pass (node --test test/auth exits 0)', ['run node --test test/auth']],
  ['all tests in test/auth pass and the lint step is clean', [TESTS, LINT]],
  ['Tests, lint and the build pass.', [TESTS, LINT, BUILD]],
  ['- tests pass\r\n- lint is clean\r\nAND the build succeeds', [TESTS, LINT, BUILD]],
  ['no type errors; no lint problems; it builds', ['run npm run typecheck', LINT, BUILD]],
  ['"tests pass && lint is clean — it builds without errors"', [TESTS, LINT, BUILD]],
  ['npm test && npm run lint exit code is 0', ['run npm test && npm run lint']],
  ['tests in a/ and b/ pass', [TESTS, 'judge tests in a/ and b/ pass']],
  ['auth and billing tests pass', [TESTS, 'judge auth and billing tests pass']],
  ['make sure the tests pass', [TESTS]],
  ['python tests pass', [TESTS]],
  ['make test passes', ['run make test']],
  ['ruff is clean and go test ./... exits with code 0', ['run ruff check .', 'run go test ./...']],
  ['pytest -k "a or b" exits 0', ['run pytest -k "a or b"']],
  ['`a, b; c and  d` exits 0', ['run a, b; c and  d']],
  ['`grep -r TODO src` exits 1', ['run (grep -r TODO src); test $? -eq 1']],
  ['85% branch coverage (npx c8 npm test)', ['coverage npx c8 npm test']],
  [
    'Move to the new API until every call compiles and tests pass',
    [TESTS, 'judge Move to the new API until every call compiles and tests pass'],
  ],
  ['The login is broken. Done when the tests pass', [TESTS]],
  [
    'tests pass and the job retries until it succeeds',
    [TESTS, 'judge tests pass and the job retries until it succeeds'],
  ],
  [
    'the README explains install, usage and licence',
    [UNBROKEN, 'judge the README explains install, usage and licence'],
  ],
  ['make the tests pass without new dependencies', [TESTS, 'judge make the tests pass without new dependencies']],
  ['all tests pass on Node 20', [TESTS, 'judge all tests pass on Node 20']],
  ['pytest exits with code 0 && ruff check . exits 0', ['run pytest', 'run ruff check .']],
  ['tests pass with at least 90% coverage', [TESTS, 'coverage npm run coverage']],
  ['tests pass with branch coverage >= 80%', [TESTS, 'coverage npm run coverage']],
  ['a.json exists and has 100 items', [UNBROKEN, 'file a.json', 'judge a.json exists and has 100 items']],
  ['`git status` is clean', ['run test -z "$(git status --porcelain)"']],
  ['the script exits 0', [UNBROKEN, 'judge the script exits 0']],
  ['`parseDate` exists', [UNBROKEN, 'judge `parseDate` exists']],
  ['idle workers stop after "30 seconds"', [UNBROKEN, 'judge idle workers stop after "30 seconds"']],
  ['the e2e tests pass', ['run npm run test:e2e']],
  ['get the test:e2e script to pass', ['run npm run test:e2e']],
  ['run npm test until it passes', [TESTS]],
  ['Fix the failing tests. Stop after 2 turns or $1.', [TESTS]],
  ['make login work', [UNBROKEN]],
  ['make the build succeed', [BUILD]],
  ['until cargo clippy is happy', ['run cargo clippy']],
  ['clippy has no warnings', ['run cargo clippy -- -D warnings']],
  ['implement everything in TODO.md', ['checklist TODO.md']],
  ['get those awful flaky login tests passing', [TESTS, 'judge get those awful flaky login tests passing']],
  ['fix the bug that makes the build fail', [UNBROKEN]],
  ['add a second flag, and tests for it', [UNBROKEN]],
  ['refactor the parser until lint is clean', [UNBROKEN, LINT]],
])('%j', (sentence, conditions) => {
  expect(parse(sentence).done.map((condition) => `${condition.kind} ${subjectOf(condition)}`)).toEqual(conditions);
});

test.each([
  [' or stop after 4 turns / 30 minutes / $5', { turns: 4, timeMs: 1_800_000, costUsd: 5 }],
  ['. Stop after ten turns, $2.50 or an hour, whichever comes first.', { turns: 10, costUsd: 2.5, timeMs: 3_600_000 }],
  [', otherwise give up after 1 hour 30 minutes', { timeMs: 5_400_000 }],
  [", don't go beyond 10 turns", { turns: 10 }],
  [', stop after 4 turns or when $5 is spent', { turns: 4, costUsd: 5 }],
  [', or stop once 30 minutes have passed', { timeMs: 1_800_000 }],
  [', 4 turns max', { turns: 4 }],
  [", don't spend more than $2", { costUsd: 2 }],
  [', limit to 2 turns', { turns: 2 }],
  [', timeout 10m', { timeMs: 600_000 }],
  ['. Stop after 2 turns or $1.', { turns: 2, costUsd: 1 }],
  [' for at most 50 cents, 5 minutes per turn', { costUsd: 0.5, turnTimeMs: 300_000 }],
  [' within 5 turns', { turns: 5 }],
  ['!!! (max 3 tries)', { turns: 3 }],
  [' (max 3 iterations, 200k tokens)', { turns: 3, tokens: 200_000 }],
  ['; stop after 2 turns without progress', { stall: 2 }],
])('the caps in "tests pass%s"', (ending, caps) => {
  const loop = parse(`tests pass${ending}`);
  expect({ caps: loop.caps, goal: loop.goal, count: loop.done.length }).toEqual({ caps, goal: 'tests pass', count: 1 });
});

test.each([
  ['▸no more findings', 'is an opinion: nothing could prove it'],
  ['/goal tests pass and ▸the code is clean', 'Try "npm test exits 0 AND npm run lint exits 0"'],
  ['tests pass or ▸lint is clean', 'joined by "or"'],
  ['tests pass, or ▸stop after 0 turns', 'above zero'],
  ['tests pass, or ▸stop after 4 bananas', 'is not a limit'],
  ['tests pass, or stop after 4 turns or ▸30', 'is not a limit'],
  ['tests pass, spend ▸2 euros', 'is not a limit'],
  ['add a discount of ▸$5', 'put it in quotes'],
  ['a.md exists ▸3 times', 'is not a limit'],
  ['add a flag (max ▸3 tries) to the parser', 'is not a limit'],
  ['add a flag before I am back in ▸an hour', 'is not a limit'],
  ['tests pass, ▸stop by 6pm', 'is not a limit'],
  ['▸just make it work', 'is an opinion'],
  ['▸make the code cleaner', 'is an opinion'],
  ['▸there are no eslint warnings left', 'in spite of warnings'],
  ['▸get CI green', 'only a command could show'],
  ['▸fewer than 10 lint errors', 'only a command could show'],
  ["tests pass and ▸coverage doesn't drop", 'only a command could show'],
  ['▸npm test does not pass', 'only a command could show'],
  ['▸the integration tests pass', 'no `integration tests` command was found'],
  ['tests pass ▸(npm test', 'never closed'],
  ['▸coverage >= 120%', 'from 0 to 100'],
  ['▸formatting is clean', 'no format command was found'],
  ['▸stop after 4 turns', 'there is no condition'],
  ['/goal ▸', 'there is no condition'],
  ['tests ▸\x1b[2J pass', 'control character'],
])('%j is refused', (marked, words) => {
  const attempt = () => parse(marked.replace('▸', ''));
  expect(attempt).toThrow(`At column ${marked.indexOf('▸') + 1} `);
  expect(attempt).toThrow(words);
});

test('a task is the goal, and in a project with no tests it is for the checker alone', () => {
  expect(parse('Add a flag within 3 turns')).toMatchObject({ goal: 'Add a flag', typedGoal: true, caps: { turns: 3 } });
  expect(parseGoalSentence('Add a flag', scratchFolder()).done).toMatchObject([{ kind: 'judge' }]);
});

test.each(['run', "don't stop", 'work overnight', 'just keep going'])('"%s until" states no task', (words) => {
  const { goal, typedGoal, done } = parse(`${words} until lint is clean`);
  expect({ goal, typedGoal, count: done.length }).toEqual({ goal: 'lint is clean', typedGoal: undefined, count: 1 });
});

test('a test that is named must pass, and no other may break', () => {
  expect(parse('the test "adds, twice" passes').done).toMatchObject([{ kind: 'unbroken', test: 'adds, twice' }]);
});

test('a time that is said of a command bounds that command', () => {
  expect(parse('the tests run in under 2 minutes')).toMatchObject({ done: [{ timeoutMs: 120_000 }], caps: {} });
});

test('a sentence over the limit is refused', () => {
  expect(() => parse('a'.repeat(4001))).toThrow('at most 4000 characters');
});

test('any sentence is refused, or gives a loop that a file could hold', async () => {
  const words = 'tests pass lint is clean npm test exits 0 1 and or , ; . ` " ( ) \n coverage >= 90% until without';
  const more = ['stop after', '4 turns', '$5', '/', 'a.md', 'exists', 'contains', '3 times', 'prints at most', "'"];
  const word = fc.constantFrom(...words.split(' '), ...more, 'tests pass', 'exits 0', '`a`', 'done when');
  const sentence = fc.oneof(
    fc.array(word, { maxLength: 10 }).map((all) => all.join(' ')),
    fc.string({ unit: 'grapheme' }),
  );
  const property = fc.property(sentence, (text) => {
    let loop;
    try {
      loop = parse(text);
    } catch (error) {
      return void expect(error).toMatchObject({ name: 'Refusal', code: 'bad-goal' });
    }
    expect(loopOf(printLoop(loop)).done).toEqual(loop.done);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
