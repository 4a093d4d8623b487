import { DEFAULT_CAPS } from '../../src/core/model/caps.ts';
import { applyEvent } from '../../src/core/model/fold.ts';
import { openActivity } from '../../src/core/store/activity.ts';
import { newRunId } from '../../src/core/store/ids.ts';
import { openJournal } from '../../src/core/store/journal.ts';
import { acquireLock } from '../../src/core/store/lock.ts';
import { runFolder } from '../../src/core/store/paths.ts';
import { openSnapshots } from '../../src/core/workspace/snapshots.ts';
import { writeFiles } from './scratch.js';

/**
 * Writes a run into the store under `DONEWHEN_HOME`, with real snapshots of `root`, as the runner would. It is for
 * what draws runs: any shape of run can be made in moments, and it is live until `end`.
 */
export async function recordRun(root, { firstCheck = checkWith(3), before, ...info } = {}) {
  const runId = newRunId();
  const folder = runFolder(root, runId);
  const lock = acquireLock(root, root, runId);
  const journal = openJournal(folder);
  const snapshots = await openSnapshots({ root, runId });
  const take = async () => (await snapshots.take()).tree;
  let state = null;
  const append = (fact) => {
    state = applyEvent(state, journal.append(fact));
  };

  function check(turn, { output = `Output of check ${turn}\n`, ...result }) {
    const log = `turn-${turn}/check-1.log`;
    writeFiles(folder, { [log]: output });
    append({ type: 'check.started', turn });
    append({ type: 'check.ended', turn, ...result, conditions: result.conditions.map((one) => ({ log, ...one })) });
  }

  async function startTurn(activity = []) {
    const turn = state.turns.length + 1;
    writeFiles(folder, { [`turn-${turn}/prompt.md`]: `The prompt of turn ${turn}\n` });
    append({ type: 'turn.started', turn, snapshot: await take() });
    const log = openActivity(folder, turn, String);
    for (const entry of activity) log.write({ by: 'maker', ...entry });
    log.close();
  }

  /** A whole turn, or the rest of one that `startTurn` began. */
  async function turn({ files = {}, costUsd = 0.21, check: result = checkWith(1), progress = 'better', ...rest } = {}) {
    const { activity, summary = result.conditions[0].summary, ...maker } = rest;
    if (state.turns.at(-1)?.outcome || state.turns.length === 0) await startTurn(activity);
    const { number, before } = state.turns.at(-1);
    writeFiles(root, files);
    const snapshot = await take();
    const spend = { costUsd, costBasis: costUsd === null ? 'partial' : 'reported', tokens: null };
    const changes = await snapshots.summarize(before, snapshot);
    append({ type: 'spend', turn: number, invocation: number - 1, by: 'maker', ...spend });
    append({
      type: 'maker.ended',
      turn: number,
      message: '',
      denied: [],
      doubtful: [],
      snapshot,
      changes,
      ms: 42_000,
      ...maker,
    });
    check(number, result);
    const stall = progress === 'better' ? 0 : state.stall + 1;
    append({ type: 'turn.ended', turn: number, progress, summary, stall, snapshot, workMs: number * 44_000 });
  }

  async function end(outcome, reason, more = {}) {
    const { turns, spend, workMs, start } = state;
    const snapshot = await take();
    const totals = { turns: turns.length, costUsd: spend.costUsd, costBasis: spend.costBasis, workMs };
    const changes = await snapshots.summarize(start, snapshot);
    append({ type: 'run.ended', runId, outcome, reason, ...totals, snapshot, changes, ...more });
    journal.close();
    await snapshots.close();
    lock.release();
    return state;
  }

  append({ type: 'run.started', ...defaultInfo(root, runId), ...info });
  const origin = await take();
  writeFiles(root, before ?? {});
  append({ type: 'work.started', origin, start: await take(), inherited: Object.keys(before ?? {}) });
  check(0, firstCheck);
  return { root, runId, folder, append, startTurn, turn, end };
}

/** A check of one `npm test` in which this many of twelve tests fail. */
export function checkWith(failing, { findings = [], output, ...condition } = {}) {
  const failures = Array.from({ length: Math.min(failing, 10) }, (_, index) => ({
    name: `cart total, case ${index + 1}`,
    message: `expected ${90 + index}, received 100`,
    file: 'test/cart.test.js',
    line: index + 2,
  }));
  const result = failing
    ? { status: 'fails', summary: `${failing} of 12 tests fail`, failures, failing }
    : { status: 'holds', summary: '12 tests pass', failures };
  const holds = failing === 0 && !findings.some(({ blocks }) => blocks);
  const conditions = [{ name: 'npm test', kind: 'run', ms: 2000, ...result, ...condition }];
  return { holds, conditions, findings, ms: 2000, output };
}

function defaultInfo(root, runId) {
  return {
    runId,
    loop: 'fix-cart',
    loopFile: null,
    goal: 'Make the cart total right.',
    folder: root,
    root,
    worktree: null,
    trigger: 'person',
    interactive: false,
    maker: { name: 'claude' },
    checker: null,
    permissions: ['edit the workspace', 'run npm test'],
    conditions: [{ name: 'npm test', kind: 'run' }],
    caps: DEFAULT_CAPS,
    continues: null,
    items: [],
  };
}
