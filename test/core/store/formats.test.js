import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyFlags } from '../../../src/core/config/flags.ts';
import { frozenLoop } from '../../../src/core/engine/frozen-loop.ts';
import { renderMarkdown } from '../../../src/core/present/markdown.ts';
import { readRecord } from '../../../src/core/store/history.ts';
import { readRun } from '../../../src/core/store/journal.ts';

// Each fixture is a run of the sample as one released format wrote it. They are never rewritten.
test('a run stored in version 1 opens whole, and can be continued', () => {
  const folder = join(import.meta.dirname, 'fixtures/run-v1');
  expect(readRecord(folder, false)).toMatchObject({
    loop: 'sample',
    outcome: 'done',
    reason: 'passed',
    turns: 3,
    costUsd: 0,
  });

  const state = readRun(folder);
  expect(state.turns.map(({ check }) => check.findings.map(({ kind }) => kind))).toEqual([[], ['test-change'], []]);
  expect(renderMarkdown(state, {})).toMatch(/^# Done[\s\S]*src\/bill\.js[\s\S]*The tests were changed/);
  expect(applyFlags(frozenLoop(folder), { maxTurns: '9' })).toMatchObject({
    done: [{ kind: 'run', command: 'node --test' }],
    caps: { turns: 9 },
  });
});
