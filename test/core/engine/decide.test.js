import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../../src/core/engine/decide.ts';
import { questionIn } from '../../../src/core/engine/make.ts';
import { DEFAULT_CAPS } from '../../../src/core/model/caps.ts';
import { NO_CHANGES } from '../../../src/core/model/changes.ts';
import { applyEvent } from '../../../src/core/model/fold.ts';

const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
const rarely = (...values) =>
  fc.oneof({ weight: 8, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: fc.constantFrom(...values) });

const anyTurn = fc.record({
  passes: rarely(true),
  finding: rarely('test-change', 'veto', 'tests-not-run', 'unexplained', 'no-verdict', 'too-large'),
  message: fc.constantFrom('', 'All tests pass. DONE'),
  question: rarely('Which?'),
  cut: rarely('cost', 'tokens', 'steps', 'silence'),
  fault: rarely({ kind: 'crash', message: 'exit 1' }),
  costUsd: maybe(0, 0.5, 3),
  progress: fc.constantFrom('better', 'new', 'none'),
});
const anyCaps = fc.record({
  turns: fc.integer({ min: 1, max: 8 }),
  stall: fc.integer({ min: 1, max: 4 }),
  costUsd: fc.constantFrom(1, 5, 100),
});

/** Plays turns for as long as `decide` lets it, and gives the decision with the state that it was made in. */
function play(caps, turns) {
  const failing = { holds: false, conditions: [], findings: [] };
  let state = applyEvent(null, {
    type: 'run.started',
    caps: { ...DEFAULT_CAPS, ...caps },
    maker: { command: 'x' },
    items: [],
  });
  const add = (fact) => {
    state = applyEvent(state, fact);
  };
  add({ type: 'check.ended', turn: 0, ...failing });
  for (const [at, { passes, finding, costUsd = null, progress, ...maker }] of turns.entries()) {
    const turn = at + 1;
    const findings = finding ? [{ kind: finding, blocks: true, message: finding }] : [];
    add({ type: 'turn.started', turn });
    add({ type: 'spend', turn, invocation: at, by: 'maker', costUsd, costBasis: 'reported', tokens: null });
    add({ type: 'maker.ended', turn, ...maker, denied: [], changes: NO_CHANGES });
    add({ type: 'check.ended', turn, ...failing, holds: Boolean(passes) && !finding, findings });
    add({
      type: 'turn.ended',
      turn,
      progress,
      stall: { better: 0, new: state.stall, none: state.stall + 1 }[progress],
    });
    const decision = decide(state, { cancelled: false, outOfTime: false });
    if (decision) return { decision, state };
  }
  return { state };
}

test('whatever makers do, a run ends within its caps, and is done exactly when its last check holds', async () => {
  const ends = fc.property(anyCaps, fc.array(anyTurn, { minLength: 9, maxLength: 9 }), (caps, turns) => {
    const { decision, state } = play(caps, turns);
    const last = state.turns.at(-1);
    expect(state.turns.length).toBeLessThanOrEqual(caps.turns);
    expect(state.stall).toBeLessThanOrEqual(caps.stall);
    expect((state.spend.costUsd ?? 0) - (last.spend.costUsd ?? 0)).toBeLessThan(caps.costUsd);
    expect(decision.outcome === 'done').toBe(last.check.holds);
    expect(decide(state, { cancelled: true, outOfTime: true }).reason).toBe(last.check.holds ? 'passed' : 'cancelled');
  });
  await fc.assert(ends, { seed: 11, numRuns: 1000 });
});

test.each([
  ['BLOCKED: which one?', 'which one?'],
  ['I tried.\r\n> **Blocked:** the test is wrong,\nsee line 3.', 'the test is wrong,\nsee line 3.'],
  ['## BLOCKED:\nI need a key.', 'I need a key.'],
  ['- Blocked: none\n- Done: all', undefined],
  ['The request was BLOCKED: by CORS. I fixed that.', undefined],
])('the question in %j is %j', (message, question) => {
  expect(questionIn(message)).toBe(question);
});
