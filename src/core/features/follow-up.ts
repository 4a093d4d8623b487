import { applyFlags, type LoopFlags } from '../config/flags.ts';
import type { Condition, Loop } from '../config/schema.ts';
import { frozenLoop } from '../engine/frozen-loop.ts';
import { recover } from '../engine/recovery/recover.ts';
import { withProjectLock } from '../engine/start/lock.ts';
import type { Wiring } from '../engine/start/options.ts';
import { changedOriginals, isUnmet } from '../model/check.ts';
import { Refusal } from '../model/refusal.ts';
import { lastCheck, type RunState } from '../model/state.ts';
import { programsRunBy } from '../project/commands/shell-steps.ts';
import { asksOfBody } from '../proof/conditions/body.ts';
import type { RunRecord } from '../store/history.ts';
import { readRun } from '../store/journal.ts';
import { orNull } from '../workspace/git.ts';
import type { Snapshots } from '../workspace/snapshots.ts';
import { ownerOf, readUnproven, type Unproven, writeUnproven } from '../workspace/unproven.ts';
import { startRun } from './start.ts';

interface ContinueOptions extends Wiring {
  record: RunRecord;
  flags: LoopFlags;
  /** Or the answer to the maker's question. */
  note?: string;
  replan?: boolean;
  /** Let the tests that failed at the start go on failing. */
  unbroken?: boolean;
  allowDenied?: boolean;
}

/** A new run, linked to an ended one: the same loop and the same originals, with the whole of its caps again. */
export async function continueRun({
  record,
  flags,
  replan = false,
  unbroken,
  allowDenied,
  ...rest
}: ContinueOptions): Promise<RunState> {
  const { state, loop } = await endedRun(record);
  const denied = allowDenied ? deniedPrograms(state) : [];
  if (allowDenied && denied.length === 0) {
    throw new Refusal(
      'nothing-denied',
      `Run ${record.runId} ended with no command denied. Name one: --allow "COMMAND".`,
    );
  }
  const allow = [...(flags.allow ?? []), ...denied];
  // After done, a note is more work to do, and so a goal of its own.
  const goal = rest.note && state.ending?.outcome === 'done' ? state.info.goal : undefined;
  const done = unbroken ? loop.done.map((condition) => withOldFailures(condition, state)) : loop.done;
  return startRun({
    ...rest,
    folder: state.info.folder,
    loop: applyFlags({ ...loop, done }, { goal, ...flags, allow }),
    earlier: { state, replan },
  });
}

/** What `continue --allow` allows. The maker will not type the same arguments again, so it is the programs. */
export function deniedPrograms({ turns }: RunState): string[] {
  return [...new Set(turns.at(-1)?.maker?.denied.flatMap(programsRunBy))];
}

/** A `run` that asks for more than exit 0 stays as it is. */
function withOldFailures(condition: Condition, state: RunState): Condition {
  const hasFailed = lastCheck(state)?.conditions.some((result) => result.name === condition.name && isUnmet(result));
  if (condition.kind !== 'run' || !hasFailed || asksOfBody(condition.body)) return condition;
  const { repeat, body, quick, ...rest } = condition;
  return { ...rest, kind: 'unbroken' };
}

/**
 * Makes what a run left the person's own, and checks again at once. After `test-change` that is the changed originals
 * alone, so the rest is still reviewed.
 */
export async function acceptRun({ record, ...wiring }: Wiring & { record: RunRecord }): Promise<RunState> {
  const { state, loop } = await endedRun(record);
  const { root, folder, runId, against } = state.info;
  const owner = ownerOf(state);
  await withProjectLock({ self: wiring.self, root, runId: null }, async ({ snapshots }) => {
    const unproven = readUnproven(owner);
    if (unproven?.runId !== runId) {
      const why = unproven
        ? `Run ${unproven.runId} has carried on from it: accept that one.`
        : 'It left nothing unproven.';
      throw new Refusal('nothing-to-accept', `There is nothing to accept in run ${runId}. ${why}`);
    }
    const paths = state.ending?.reason === 'test-change' ? changedOriginals(lastCheck(state)) : undefined;
    // Where the snapshots are damaged, the work can only be accepted whole.
    const origin = (paths && (await orNull(originWith(snapshots, unproven, paths)))) ?? unproven.left;
    writeUnproven(owner, { ...unproven, origin, failedOn: {}, hidden: [], isAccepted: true });
  });
  // A signal is a maker's word, and the person's now stands in for it.
  const done = loop.done.filter(({ kind }) => kind !== 'signal');
  return startRun({
    ...wiring,
    folder,
    loop: { ...loop, done },
    earlier: { state, replan: false },
    checkOnly: true,
    against,
  });
}

async function originWith(snapshots: Snapshots, { origin, left }: Unproven, paths: string[]): Promise<string> {
  const makers = await snapshots.entries(left, paths);
  return snapshots.overlay(origin, new Map(paths.map((path) => [path, makers.get(path) ?? null])));
}

async function endedRun({ runFolder, runId }: RunRecord): Promise<{ state: RunState; loop: Loop }> {
  const root = readRun(runFolder)?.info.root;
  if (root) await recover(root);
  const [state, loop] = [readRun(runFolder), frozenLoop(runFolder)];
  if (state && !state.ending)
    throw new Refusal('still-live', `Run ${runId} is still going. Wait for it, or cancel it.`);
  if (!state || !loop) throw new Refusal('no-run', `Run ${runId} ended before its loop was recorded. Start it again.`);
  return { state, loop };
}
