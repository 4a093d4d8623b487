import { expect, test } from 'vitest';
import { announceIfSlow, hangsAfterMs } from '../../../src/core/engine/check/slow.ts';

const MINUTE = 60_000;

test.each([
  ['never run', [], undefined],
  ['not compiled', [{ status: 'fails', tests: { passed: 0, partial: true }, ms: 900 }], undefined],
  ['passed only its quick check', [{ status: 'holds', quick: true, ms: 900 }], undefined],
  ['run all its tests', [{ status: 'fails', tests: { passed: 85 }, ms: 21_000 }], 15 * MINUTE],
  ['passed slowly', [{ status: 'holds', ms: 2 * MINUTE }], 40 * MINUTE],
])('when a command that has %s is taken to hang', (_, history, expected) => {
  expect(hangsAfterMs(history)).toBe(expected);
});

test('a further run is announced once, and only for a slow command', () => {
  const events = [];
  const record = {
    state: {},
    append({ text }) {
      events.push(text);
      record.state.step = text;
    },
  };
  const run = { record, observations: { history: ({ ms }) => [{ ms }] } };
  announceIfSlow(run, [{ ms: 100 }], 'Quick.');
  for (const _ of [1, 2]) announceIfSlow(run, [{ ms: 9000 }], 'Slow.');
  expect(events).toEqual(['Slow.']);
});
