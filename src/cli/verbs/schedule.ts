import type { Command } from 'commander';
import { defineVerb } from '../verb.ts';

export function defineScheduleVerb(program: Command): void {
  const summary = "Fire this folder's enabled schedules, until it is stopped";
  const schedule = defineVerb(program, 'schedule', summary, () => import('../commands/schedule.ts'))
    .option('--once', 'fire what is due, and exit')
    .option('--json', 'print one object for each firing, or the list as an array');

  defineVerb(
    schedule,
    'enable <loop>',
    'Let a loop, as it is now, fire on this machine',
    () => import('../commands/schedule-enable.ts'),
  );
  defineVerb(schedule, 'disable <loop>', 'Stop a loop from firing', () => import('../commands/schedule-disable.ts'));
  defineVerb(
    schedule,
    'list',
    "Show each schedule's status, next firing and spend today",
    () => import('../commands/schedule-list.ts'),
  );
}
