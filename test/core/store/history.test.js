import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findRun, listRuns } from '../../../src/core/store/history.ts';
import { runFolder } from '../../../src/core/store/paths.ts';
import { pruneRuns } from '../../../src/core/store/prune.ts';
import { scratchFolder, writeFiles } from '../../support/scratch.js';
import { beginRun } from './runs.js';

vi.stubEnv('DONEWHEN_HOME', scratchFolder());
const ids = (root, filter) => listRuns(root, filter).map(({ runId }) => runId);

test('runs are listed newest first, a live one with no outcome and its spend so far', () => {
  const root = scratchFolder();
  const first = beginRun(root).end('stopped', 'stalled');
  const live = beginRun(root);
  live.turn(1, 0.25);
  expect(listRuns(root)).toMatchObject([
    { runId: live.runId, outcome: null, reason: null, endedAt: null, live: true, turns: 1, costUsd: 0.25 },
    { type: 'run.ended', runId: first, outcome: 'stopped', reason: 'stalled', live: false, loop: 'tests' },
  ]);
  live.abandon();
  expect(listRuns(root)[0]).toMatchObject({ outcome: 'stopped', reason: 'interrupted', live: false, costUsd: 0.25 });
});

test('they can be paged and picked by folder', () => {
  const root = scratchFolder();
  const sub = join(root, 'sub');
  const [a, b, c] = [root, sub, root].map((folder) => beginRun(root, { folder }).end());
  expect([ids(root, { limit: 2 }), ids(root, { before: c }), ids(root, { folder: root })]).toEqual([
    [c, b],
    [b, a],
    [c, a],
  ]);
  expect(findRun(root, undefined, sub).runId).toBe(b);
});

test('long first and last lines are read, and what is no run is passed over', () => {
  const root = scratchFolder();
  const goal = 'é'.repeat(100_000);
  const runId = beginRun(root, { goal }).end('blocked', 'question', { detail: goal });
  writeFiles(runFolder(root, ''), { 'stray.txt': '', 'zzz/journal.jsonl': 'nonsense\n' });
  expect(listRuns(root)).toMatchObject([{ runId, goal, reason: 'question' }]);
});

test('a run is found by the start of its id, or refused with the reason', () => {
  const root = scratchFolder();
  expect(() => findRun(root)).toThrow(/no run yet/);
  for (const runId of ['abc', 'abcd', 'abx']) beginRun(root, { runId }).end();
  expect(['abc', 'ABX', 'abcd'].map((id) => findRun(root, id).runId)).toEqual(['abc', 'abx', 'abcd']);
  expect(() => findRun(root, 'ab')).toThrow('"ab" could be abx, abcd, abc');
  expect(() => findRun(root, '../runs/abc')).toThrow(/no run "/);
});

describe('pruning', () => {
  const generous = { runs: 100, days: 100, bytes: 1e9 };
  afterEach(() => vi.useRealTimers());

  test('removes the oldest beyond the count, and nothing below the limits', () => {
    const root = scratchFolder();
    const [a, b, c, d] = [1, 2, 3, 4].map(() => beginRun(root).end());
    expect(pruneRuns(root)).toEqual([]);
    expect(pruneRuns(root, { ...generous, runs: 2 })).toEqual([b, a]);
    expect([ids(root), existsSync(runFolder(root, a))]).toEqual([[d, c], false]);
  });

  test('removes by age and by size', () => {
    const root = scratchFolder();
    vi.setSystemTime(Date.now() - 101 * 86_400_000);
    const old = beginRun(root).end();
    vi.useRealTimers();
    const [large, latest] = [beginRun(root).end(), beginRun(root).end()];
    writeFiles(runFolder(root, large), { 'turn-1/check-1.log': 'x'.repeat(50_000) });
    expect(pruneRuns(root, generous)).toEqual([old]);
    expect(pruneRuns(root, { ...generous, bytes: 40_000 })).toEqual([large]);
    expect(ids(root)).toEqual([latest]);
  });

  test("keeps a live run, one that awaits a person, and each folder's latest", () => {
    const root = scratchFolder();
    const live = beginRun(root, { worktree: scratchFolder() });
    const waiting = beginRun(root).end('blocked', 'question');
    const answered = beginRun(root).end('blocked', 'question');
    const elsewhere = beginRun(root, { folder: join(root, 'sub') }).end();
    const latest = beginRun(root, { continues: answered }).end();
    expect(pruneRuns(root, { runs: 0, days: 0, bytes: 0 })).toEqual([answered]);
    expect(ids(root)).toEqual([latest, elsewhere, waiting, live.runId]);
    live.end();
  });
});
