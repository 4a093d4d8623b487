import { listLoops } from '../../config/files.ts';
import { readLoopFile } from '../../config/load.ts';
import { readTextFile } from '../../config/text-file.ts';
import { findRoot } from '../../workspace/root.ts';
import { spentToday } from './allowance.ts';
import { contentOf, dailyCostOf } from './enable.ts';
import { enabledSchedules } from './enabled.ts';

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
    // Most loops have none, and need not be parsed to see that.
    const text = readTextFile(file);
    if (!schedule && !(typeof text === 'string' && text.includes('schedule'))) continue;
    const { loop } = await readLoopFile(folder, file);
    const cron = loop?.schedule?.cron ?? schedule?.cron;
    if (!cron) continue;
    const current = loop && schedule?.content === contentOf(loop) ? schedule : undefined;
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
