import { listRuns, type RunRecord } from '../../store/history.ts';
import { readRun } from '../../store/journal.ts';
import type { Scheduled } from './enabled.ts';

/** What this loop's scheduled runs have cost since midnight. It is read from their journals, so a kill hides nothing. */
export function spentToday(root: string, { folder, name }: Scheduled): number {
  const since = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
  const runs = listRuns(root, { folder, since }).filter(({ trigger, loop }) => trigger === 'schedule' && loop === name);
  return runs.reduce((sum, run) => sum + chargeFor(run), 0);
}

/** Unknown is not free: a run that did not report all it spent counts as having spent all it was allowed. */
function chargeFor({ costUsd, costBasis, runFolder }: RunRecord): number {
  if (costUsd !== null && costBasis !== 'partial') return costUsd;
  return Math.max(costUsd ?? 0, readRun(runFolder)?.info.caps.costUsd ?? 0);
}
