import type { Command } from 'commander';
import { type ScheduleStatus, surveySchedules } from '../../core/features/schedules/survey.ts';
import { formatMinute, formatMoney } from '../../core/model/format.ts';
import { oneLine, table } from '../../core/present/terminal/text.ts';
import { printJson, printLines, style } from '../output.ts';
import { folder } from '../place.ts';

const HEADINGS = ['Loop', 'Cron', 'Status', 'Next', 'Today', 'Last firing'];

export default async function list(_options: object, command: Command): Promise<number> {
  const schedules = await surveySchedules(folder);
  if (command.optsWithGlobals().json) printJson(schedules);
  else if (schedules.length === 0) printLines(['No loop here has a `schedule`.']);
  else printLines(table([HEADINGS.map((heading) => style.paint('dim', heading)), ...schedules.map(rowFor)]));
  return 0;
}

function rowFor({ loop, cron, status, nextAt, spentTodayUsd, dailyCostUsd, last }: ScheduleStatus): string[] {
  const next = nextAt ? formatMinute(nextAt) : '-';
  const today = formatMoney(spentTodayUsd) + (dailyCostUsd === null ? '' : `/${formatMoney(dailyCostUsd)}`);
  return [loop, cron, status, next, today, last ?? '-'].map(oneLine);
}
