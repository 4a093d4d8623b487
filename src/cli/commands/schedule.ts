import type { Command } from 'commander';
import { loopNameOf } from '../../core/config/files.ts';
import { findLoopFile, loadLoop } from '../../core/config/load.ts';
import { describeSchedule, enableSchedule } from '../../core/features/schedules/enable.ts';
import { disableSchedule, enabledSchedules } from '../../core/features/schedules/enabled.ts';
import { type ScheduleStatus, surveySchedules } from '../../core/features/schedules/survey.ts';
import { formatMinute, formatMoney } from '../../core/model/format.ts';
import { oneLine } from '../../core/present/terminal/text.ts';
import { printJson, printLines, printTable } from '../output.ts';
import { folder } from '../place.ts';

const HEADINGS = ['Loop', 'Cron', 'Status', 'Next', 'Today', 'Last firing'];

export async function enable(name: string): Promise<void> {
  const loop = await loadLoop(folder, name);
  const { nextAt } = enableSchedule(folder, loop);
  printLines([
    oneLine(`Enabled ${loop.name}. ${describeSchedule(folder, loop)}`),
    `It is first due at ${formatMinute(nextAt)}, and fires while this folder is open in the editor or \`donewhen schedule\` runs.`,
  ]);
}

export function disable(given: string): void {
  const enabled = enabledSchedules(folder).map(({ name }) => name);
  // A schedule can be disabled after its file has gone.
  const name = enabled.includes(given) ? given : loopNameOf(findLoopFile(folder, given));
  disableSchedule({ folder, name });
  printLines([oneLine(enabled.includes(name) ? `Disabled ${name}.` : `${name} was not enabled.`)]);
}

export async function listSchedules(_options: object, command: Command): Promise<void> {
  const schedules = await surveySchedules(folder);
  if (command.optsWithGlobals().json) printJson(schedules);
  else if (schedules.length === 0) printLines(['No loop here has a `schedule`.']);
  else printTable(HEADINGS, schedules.map(rowFor));
}

function rowFor({ loop, cron, status, nextAt, spentTodayUsd, dailyCostUsd, last }: ScheduleStatus): string[] {
  const next = nextAt ? formatMinute(nextAt) : '-';
  const today = formatMoney(spentTodayUsd) + (dailyCostUsd === null ? '' : `/${formatMoney(dailyCostUsd)}`);
  return [loop, cron, status, next, today, last ?? '-'].map(oneLine);
}
