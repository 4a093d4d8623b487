import { expect, test } from 'vitest';
import { inheritedSpan, testChangeSpans } from '../../../src/core/model/spans.ts';

test('an origin that moved during the run is not taken for inherited work', () => {
  const state = { origin: 'before', start: 'start', inherited: ['a.js'] };
  expect(inheritedSpan(state)).toEqual({ from: 'before', to: 'start' });
  expect(inheritedSpan({ ...state, inherited: [] })).toBeNull();
  expect(inheritedSpan({ ...state, origin: 'later', checkpoint: 'later' })).toBeNull();
});

test("every condition's test change is shown, and each only once", () => {
  const findings = ['a', 'a', 'b'].map((originals) => ({ versions: { originals, makers: 'now' } }));
  expect(testChangeSpans({ findings: [...findings, { kind: 'veto' }] }).map(({ from }) => from)).toEqual(['a', 'b']);
});
