import type { Ending } from '../../model/events.ts';
import { Refusal } from '../../model/refusal.ts';
import { explainFullDisk, GitError } from '../../workspace/git.ts';
import { describeCollision, undoSwap } from '../../workspace/swap.ts';
import type { Decision } from '../decide.ts';
import { snapshot } from '../files.ts';
import { landResult } from '../landing.ts';
import { postponeHandover } from '../recovery/handover.ts';
import type { Run } from '../run.ts';
import { handOver } from './hand-over.ts';

type Particulars = Pick<Ending, 'snapshot' | 'changes' | 'landing'>;

/** Hands unproven work on to the next run, lands proven work, and writes `run.ended`, whatever else goes wrong. */
export function endRun(run: Run, decision: Decision): Promise<void> {
  return recordEnding(run, decision, wrapUp(run, decision));
}

/** The same for a run that an error broke off, whose last edits may be in no snapshot yet. */
export function endAfterFault(run: Run, error: unknown): Promise<void> {
  const decision = faultDecision(error, run.control.cancelled.aborted);
  return recordEnding(
    run,
    decision,
    catchUp(run).then(() => wrapUp(run, decision)),
  );
}

async function recordEnding(
  { record, control }: Run,
  decision: Decision,
  wrappingUp: Promise<Particulars>,
): Promise<void> {
  const particulars = await wrappingUp.catch((error: Error) => {
    record.notice(`The last snapshot could not be taken or landed: ${error.message}`);
    return postponeHandover(record.state.info);
  });
  const { info, turns, spend } = record.state;
  // Waiting for a quota uses no turn, even when the wait is given up.
  const unused = decision.reason === 'quota' && turns.at(-1)?.check === undefined && turns.length > 0 ? 1 : 0;
  const { costUsd, costBasis } = spend;
  const totals = { turns: turns.length - unused, costUsd, costBasis, workMs: control.workMs() };
  record.append({ type: 'run.ended', runId: info.runId, ...decision, ...totals, ...particulars });
}

/** A full disk or a damaged store stops the check, and is no fault in Donewhen. */
function faultDecision(cause: unknown, isCancelled: boolean): Decision {
  const error = explainFullDisk(cause);
  if (error instanceof Refusal || error instanceof GitError)
    return { outcome: 'stopped', reason: isCancelled ? 'cancelled' : 'check-error', detail: error.message };
  const detail = `Donewhen itself failed: ${error instanceof Error ? (error.stack ?? error.message) : error}`;
  return { outcome: 'stopped', reason: 'internal-error', detail };
}

async function catchUp(run: Run): Promise<void> {
  const { guard, record } = run;
  // A swap that the fault kept from being undone would hide the maker's files from the snapshot.
  for (const collision of await undoSwap(guard.snapshots)) record.notice(describeCollision(collision));
  // Before any turn the edits are not the maker's.
  await snapshot(run, record.state.turns.length > 0 ? 'maker' : 'tools');
}

async function wrapUp(run: Run, { outcome, reason }: Decision): Promise<Particulars> {
  const { guard, record } = run;
  const left = run.files.tree;
  const landing = await landResult(run, outcome === 'done');

  await handOver(run, { outcome, reason });
  return { snapshot: left, changes: await guard.snapshots.summarize(record.state.start ?? left, left), landing };
}
