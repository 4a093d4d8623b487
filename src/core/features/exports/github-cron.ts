import { Cron } from 'croner';
import type { Loop } from '../../config/schema.ts';
import { code } from '../../config/values/mistake.ts';
import { Refusal } from '../../model/refusal.ts';

const NIGHTLY = '17 3 * * *';
const SHORTEST_GAP_MS = 5 * 60_000;
const NICKNAMES: Record<string, string> = {
  '@hourly': '0 * * * *',
  '@daily': '0 0 * * *',
  '@midnight': '0 0 * * *',
  '@weekly': '0 0 * * 0',
  '@monthly': '0 0 1 * *',
  '@yearly': '0 0 1 1 *',
  '@annually': '0 0 1 1 *',
};

/** The loop's schedule in the plain five-field cron that GitHub reads. A loop without one runs every night. */
export function githubCron({ name, schedule }: Loop): string {
  if (!schedule) return NIGHTLY;
  const refuse = (why: string) =>
    new Refusal('cannot-export', `GitHub cannot run the loop ${code(name)} at ${code(schedule.cron)}: ${why}.`);
  const fields = (NICKNAMES[schedule.cron.toLowerCase()] ?? schedule.cron).split(' ');
  if (fields.length !== 5 || !fields.every((field) => /^(?:[\d*,/-]|[a-z]{3})+$/i.test(field))) {
    throw refuse('it takes five fields made of numbers, names and * , - /');
  }
  const line = [...fields.slice(0, 4), sundayAsZero(fields[4] ?? '')].join(' ');
  const times = new Cron(line, { utcOffset: 0 }).nextRuns(62).map(Number);
  if (times.some((time, index) => time - (times[index - 1] ?? 0) < SHORTEST_GAP_MS)) {
    throw refuse('its firings are at least 5 minutes apart');
  }
  return line;
}

/** GitHub's weekdays end at 6. */
function sundayAsZero(weekdays: string): string {
  return weekdays.replace(/-(?:7|sun)(?=,|$)/gi, '-6,0').replace(/(?<=^|,)7(?=,|$)/g, '0');
}
