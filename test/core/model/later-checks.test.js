import { expect, test } from 'vitest';
import { foldRun } from '../../../src/core/model/fold.ts';
import { makersTurns } from '../../../src/core/model/state.ts';

test.each([
  ['the same tree, as from CI,', 'a', false],
  ['a tree that the person has edited', 'b', true],
])("a later check of %s is the maker's or not", (_, tree, holds) => {
  const state = foldRun([
    { type: 'run.started', items: [] },
    { type: 'turn.started', turn: 1 },
    { type: 'check.ended', turn: 1, tree: 'a', holds: true },
    { type: 'turn.ended', turn: 1 },
    { type: 'check.ended', turn: 1, tree, holds: false },
  ]);
  expect(makersTurns(state)[0].check.holds).toBe(holds);
});
