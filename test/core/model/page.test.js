import { expect, test } from 'vitest';
import { advanceClock, detailKey, readClock, STOPPED_CLOCK } from '../../../src/core/model/page.ts';

const clockAfter = (...events) =>
  events
    .map(([ms, type, more]) => ({ type, at: new Date(ms).toISOString(), ...more }))
    .reduce(advanceClock, STOPPED_CLOCK);

test('the clock runs through a turn and stands during a wait', () => {
  const waiting = [
    [1000, 'run.started'],
    [4000, 'wait.started'],
  ];
  expect(readClock(clockAfter(waiting[0]), 3000)).toBe(2000);
  expect(readClock(clockAfter(...waiting), 60_000)).toBe(3000);
  expect(readClock(clockAfter(...waiting, [60_000, 'wait.ended']), 61_000)).toBe(4000);
});

test("the runner's own count replaces the estimate", () => {
  expect(readClock(clockAfter([0, 'run.started'], [9000, 'turn.ended', { workMs: 500 }]), 10_000)).toBe(1500);
  expect(readClock(clockAfter([0, 'run.started'], [9000, 'run.ended', { workMs: 500 }]), 10_000)).toBe(500);
});

test('a request has one key however it was put together', () => {
  expect(detailKey({ kind: 'diff', from: 'a', to: 'b', path: undefined })).toBe(
    detailKey({ to: 'b', from: 'a', kind: 'diff' }),
  );
});
