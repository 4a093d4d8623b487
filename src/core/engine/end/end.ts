import type { Ending } from '../../model/events.ts';
import { Refusal } from '../../model/refusal.ts';
import { pruneRuns } from '../../store/prune.ts';
import { pruneCopies } from '../../workspace/copies/pool.ts';
import { explainFullDisk, GitError } from '../../workspace/git.ts';
import { forgetRuns } from '../../workspace/prune.ts';
import { describeCollision, undoSwap } from '../../workspace/swap.ts';
import { postponeRecord } from '../../workspace/unproven.ts';
import type { Decision } from '../decide.ts';
import type { Attempt, Run } from '../run.ts';
import { handOver } from './hand-over.ts';
import { landResult } from './landing.ts';
import { notify } from './notify.ts';

type Particulars = Pick<Ending, 'snapshot' | 'changes' | 'landing'>;

/** Hands unproven work on to the next run, lands proven work, and writes `run.ended`, whatever else goes wrong. */
export function endRun(attempt: Attempt, decision: Decision): Promise<void> {
  return recordEnding(attempt.run, decision, wrapUp(attempt, decision));
}

/** The same for a run that an error broke off, whose last edits may be in no snapshot yet. */
export function endAfterFault(run: Run, attempt: Attempt | undefined, error: unknown): Promise<void> {
  const decision = faultDecision(error, run.control.cancelled.aborted);
  const wrappingUp = attempt ? recordLastEdits(attempt).then(() => wrapUp(attempt, decision)) : Promise.resolve({});
  return recordEnding(run, decision, wrappingUp);
}

/** What follows an ending and cannot change it: telling `notify`, and pruning old runs and copies. */
export async function afterEnding({ record: { state }, loop, lock }: Run): Promise<void> {
  const prune = async () => forgetRuns(state.info.root, pruneRuns(state.info.root));
  await Promise.allSettled([notify(state, loop, lock.reaper), prune(), pruneCopies()]);
}

async function recordEnding(
  { record, control, time }: Run,
  decision: Decision,
  wrappingUp: Promise<Particulars>,
): Promise<void> {
  const particulars = await wrappingUp.catch((error: Error) => {
    record.notice(`The last snapshot could not be taken or landed: ${error.message}`);
    return postponeRecord(record.state);
  });
  const { info, spend } = record.state;
  const turns = record.state.turns.filter((turn) => !turn.unused);
  // Waiting for a quota uses no turn, even when the wait is given up.
  const unused = decision.reason === 'quota' && turns.at(-1)?.check === undefined && turns.length > 0 ? 1 : 0;
  const { costUsd, costBasis } = spend;
  const totals = { turns: turns.length - unused, costUsd, costBasis, workMs: control.workMs(), time };
  record.append({ type: 'run.ended', runId: info.runId, ...decision, ...totals, ...particulars });
}

/** A full disk or a damaged store stops the check, and is no fault in Donewhen. */
export function faultDecision(cause: unknown, isCancelled: boolean): Decision {
  const error = explainFullDisk(cause);
  if (isCancelled && (error as Error).name === 'AbortError') return { outcome: 'stopped', reason: 'cancelled' };
  if (error instanceof Refusal || error instanceof GitError)
    return { outcome: 'stopped', reason: isCancelled ? 'cancelled' : 'check-error', detail: error.message };
  const detail = `Donewhen itself failed: ${error instanceof Error ? (error.stack ?? error.message) : error}`;
  return { outcome: 'stopped', reason: 'internal-error', detail };
}

export async function recordLastEdits({ run: { record }, files }: Attempt): Promise<void> {
  // A swap that the fault kept from being undone would hide the maker's files from the snapshot.
  for (const collision of await undoSwap(files.snapshots)) record.notice(describeCollision(collision));
  // Before any turn the edits are not the maker's.
  await files.record(record.state.turns.length > 0 ? 'maker' : 'tools');
}

async function wrapUp(attempt: Attempt, decision: Decision): Promise<Particulars> {
  const { run, files } = attempt;
  const landing = await landResult(attempt, decision.outcome === 'done');
  await handOver(attempt, decision);
  const { tree } = files.latest;
  return { snapshot: tree, changes: await files.snapshots.summarize(run.record.state.start ?? tree, tree), landing };
}
