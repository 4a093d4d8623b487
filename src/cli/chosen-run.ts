import { sep } from 'node:path';
import { liveTitle, outcomeTitle } from '../core/model/outcome.ts';
import { Refusal } from '../core/model/refusal.ts';
import { findRun, listRuns, type RunRecord } from '../core/store/history.ts';
import { readRun } from '../core/store/journal.ts';
import { folder, root } from './place.ts';

/** A run that outlasts this many later ones has to be named. */
const RECENT_RUNS = 50;

/** The run with this id, or the latest of the loop with this name, or else the latest: here, or in a folder above. */
export function chosenRun(id: string | undefined): RunRecord {
  try {
    return findRun(root, id, folder);
  } catch (error) {
    const isMeant = (run: RunRecord) => (folder + sep).startsWith(run.folder + sep) && (!id || run.loop === id);
    const meant = listRuns(root, { limit: RECENT_RUNS }).find(isMeant);
    if (meant) return meant;
    throw error;
  }
}

/** As `chosenRun`, but a live run comes before a later one that has ended, as it can with worktrees. */
export function runToSteer(id: string | undefined): RunRecord {
  const live = id ? undefined : listRuns(root, { folder, limit: RECENT_RUNS }).find((record) => record.live);
  return live ?? chosenRun(id);
}

export function liveRun(id: string | undefined): RunRecord {
  const record = runToSteer(id);
  if (record.live) return record;
  throw new Refusal('not-live', `Run ${record.runId} has ended (${describeOutcome(record)}).`);
}

export function describeOutcome({ outcome, reason, runFolder }: RunRecord): string {
  if (outcome && reason) return outcomeTitle({ outcome, reason });
  return liveTitle(readRun(runFolder)?.wait);
}
