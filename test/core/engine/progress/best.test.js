import { describe, expect, test } from 'vitest';
import { updateBestResults } from '../../../../src/core/engine/progress/best.ts';
import { judgeCommand } from '../../../../src/core/proof/conditions/command.ts';

/** What each check after the first is worth. A step is a failing command's output, or `{ output, ...more }`. */
function worth(steps, kind = 'run') {
  const best = new Map();
  const changes = steps.map((step) => {
    const { output, exitCode = 1, edited = false, ...more } = typeof step === 'string' ? { output: step } : step;
    const evaluated = { ...judgeCommand({ output, exitCode }), condition: { kind, name: 'check' }, ...more };
    return updateBestResults(best, evaluated, () => edited);
  });
  return changes.slice(1).map(({ gain, isNew }) => (gain ? 'better' : isNew ? 'new' : 'none'));
}

const edited = (output) => ({ output, edited: true });
const green = { output: '', exitCode: 0 };

/** pytest names only its failures. With `-x` it stops at the first. */
const pytest = (failing, passed, { skipped = 0, x = false, line = 5 } = {}) =>
  [
    '=== test session starts ===',
    '=== FAILURES ===',
    ...failing.flatMap((name) => [`___ ${name} ___`, 'E   assert False', '', `test_a.py:${line}: AssertionError`]),
    '=== short test summary info ===',
    ...failing.map((name) => `FAILED test_a.py::${name} - assert False`),
    ...(x ? ['!!! stopping after 1 failures !!!'] : []),
    `=== ${failing.length} failed, ${passed} passed${skipped ? `, ${skipped} skipped` : ''} in 0.10s ===`,
  ].join('\n');
const stopsAt = (name, passed, line) => pytest([name], passed, { x: true, line });

describe('a runner that names no passes', () => {
  test.each([
    ['one failure fewer', [pytest(['a', 'b'], 3), pytest(['b'], 4)], ['better']],
    ['a failure skipped', [pytest(['a', 'b'], 3), edited(pytest(['b'], 3, { skipped: 1 }))], ['none']],
    ['a skip beside a new pass', [pytest(['a', 'b'], 3), edited(pytest(['b'], 4, { skipped: 1 }))], ['none']],
    ['a failure deleted', [pytest(['a', 'b'], 3), edited(pytest(['b'], 3))], ['none']],
    ['passing tests added', [pytest(['a'], 3), edited(pytest(['a'], 9))], ['none']],
    ['one broken and mended', [pytest(['a'], 3), pytest(['a', 'b'], 2), pytest(['a'], 3)], ['none', 'none']],
    ['its own test fixed', [pytest(['a'], 3), edited(pytest(['a', 'own'], 3)), pytest(['a'], 4)], ['none', 'none']],
  ])('%s', (_, steps, expected) => expect(worth(steps)).toEqual(expected));
});

test('the same failure in a whole run is no progress on a partial one', () => {
  const steps = [green, { output: pytest(['a'], 3), narrowed: true }, pytest(['a', 'b'], 8), pytest(['b'], 9)];
  expect(worth(steps, 'unbroken')).toEqual(['new', 'none', 'better']);
});

describe('a runner that stops at the first failure', () => {
  test.each([
    ['a later failure each turn', [stopsAt('a', 1), stopsAt('b', 4), stopsAt('c', 5)], ['better', 'better']],
    ['an earlier failure, and back', [stopsAt('b', 4), stopsAt('a', 1), stopsAt('b', 4)], ['none', 'none']],
    ['a later line', [stopsAt('a', 1, 5), stopsAt('a', 1, 8), stopsAt('a', 1, 8)], ['better', 'none']],
    [
      'a line that an edit moved, and then a later one',
      [stopsAt('a', 1, 5), edited(stopsAt('a', 1, 20)), stopsAt('a', 1, 20), stopsAt('a', 1, 22)],
      ['none', 'none', 'better'],
    ],
  ])('%s', (_, steps, expected) => expect(worth(steps)).toEqual(expected));
});

describe('a runner that counts nothing', () => {
  const go = (...names) => `${names.map((name) => `--- FAIL: ${name} (0.00s)\n`).join('')}FAIL\nFAIL\tm\t0.1s\nFAIL`;
  const broken = '# m [m.test]\n./a.go:3:1: undefined: x\nFAIL\tm [build failed]\nFAIL';
  test('one failure fewer', () => expect(worth([go('TestA', 'TestB'), go('TestB')])).toEqual(['better']));
  test('failures that a build error hides have not passed', () =>
    expect(worth([go('TestA', 'TestB'), broken, go('TestB')])).toEqual(['none', 'better']));
});

test('a run that was cut short still shows the tests that it fixed', () => {
  const tape = (first, end = '') => `TAP version 13\n# parses\n${first} 1 equal\n# prints\nnot ok 2 equal\n${end}`;
  const totals = '\n1..2\n# tests 2\n# pass  0\n# fail  2';
  expect(worth([tape('not ok', totals), tape('not ok'), tape('ok')])).toEqual(['none', 'better']);
});

describe('counts of problems', () => {
  const tsc = (count, code = 7006) => `a.ts(1,1): error TS${code}: Wrong.\n`.repeat(count);
  const mypy = (count) => `${'a.py:1: error: Wrong  [misc]\n'.repeat(count)}Found ${count} errors in 1 file`;
  test.each([
    ['only a new low', [tsc(9), tsc(5), tsc(7), tsc(5), tsc(4)], ['better', 'none', 'none', 'better']],
    ['a syntax error hides the rest', [tsc(9), tsc(1, 1005), tsc(8)], ['none', 'better']],
    ['a later step has its own count', [mypy(2), tsc(50), tsc(30)], ['new', 'better']],
    ['a step before the tests breaks', [pytest(['a'], 3), mypy(2)], ['new']],
    ['what held breaks, and is mended', [green, tsc(3), tsc(1), green], ['none', 'none', 'none']],
  ])('%s', (_, steps, expected) => expect(worth(steps)).toEqual(expected));
});

test('getting past the quick command counts once', () => {
  const quick = { output: pytest(['a'], 1), quick: true };
  expect(worth([quick, pytest(['z'], 90), quick, pytest(['z'], 90)])).toEqual(['better', 'none', 'none']);
});

test("a regression's first failing test counts once", () => {
  const unproven = '=== test session starts ===\n=== 3 passed in 0.10s ===';
  const steps = [unproven, edited(pytest(['bug'], 3)), edited(pytest(['bug', 'other'], 3))];
  expect(worth(steps, 'regression')).toEqual(['better', 'none']);
});

test("a judge's reason is new once", () => {
  const best = new Map();
  const judged = (summary) => ({ condition: { kind: 'judge', name: 'docs' }, status: 'fails', summary });
  const reasons = ['No page.', 'No example.', 'No example.'];
  const changes = reasons.map((reason) => updateBestResults(best, judged(reason), () => false));
  expect(changes.map(({ isNew }) => isNew)).toEqual([undefined, true, false]);
});
