import { randomInt } from 'node:crypto';

let latest = 0;

/** The time in milliseconds and then three random characters, in base 36: ids sort by when they were made. */
export function newRunId(): string {
  latest = Math.max(Date.now(), latest + 1);
  const random = randomInt(36 ** 3).toString(36);
  return latest.toString(36).padStart(8, '0') + random.padStart(3, '0');
}
