import { listLoops } from '../../config/files.ts';
import { readLoopFile } from '../../config/load.ts';
import { listRuns, type RunRecord } from '../../store/history.ts';
import { readRun } from '../../store/journal.ts';
import { findRoot } from '../../workspace/root.ts';
import { dailyCostOf, isAsEnabled } from './enable.ts';
import { enabledSchedules, type Scheduled } from './enabled.ts';

export interface ScheduleStatus {
  loop: string;
  cron: string;
  /** `changed`: it was enabled with other content, and does not fire until it is enabled again. */
  status: 'enabled' | 'disabled' | 'changed';
  nextAt: string | null;
  spentTodayUsd: number;
  dailyCostUsd: number | null;
  last: string | null;
}

/** Every loop of the folder that has a schedule, or had one when it was enabled. */
export async function surveySchedules(folder: string): Promise<ScheduleStatus[]> {
  const { root } = findRoot(folder);
  const enabled = enabledSchedules(folder);
  const files = new Map([...listLoops(folder), ...enabled].map(({ name, file }) => [name, file]));
  const statuses: ScheduleStatus[] = [];
  for (const [name, file] of files) {
    const schedule = enabled.find((one) => one.name === name);

    const { loop } = await readLoopFile(folder, file);
    const cron = loop?.schedule?.cron ?? schedule?.cron;
    if (!cron) continue;
    const current = loop && schedule && isAsEnabled(schedule, loop) ? schedule : undefined;
    statuses.push({
      loop: name,
      cron,
      status: current ? 'enabled' : schedule ? 'changed' : 'disabled',
      nextAt: current?.nextAt ?? null,
      spentTodayUsd: spentToday(root, { folder, name }),
      dailyCostUsd: loop && dailyCostOf(loop),
      last: schedule?.last ?? null,
    });
  }
  return statuses;
}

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
