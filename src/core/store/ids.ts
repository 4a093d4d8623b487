import { randomInt } from 'node:crypto';
import { listFolder } from './files.ts';
import { runsFolder } from './paths.ts';

let latest = 0;

/** An id that sorts after every run of this root, also when the clock has been set back since. */
export function nextRunId(root: string): string {
  const last = listFolder(runsFolder(root)).findLast((name) => /^[0-9a-y][0-9a-z]{10}$/.test(name));
  if (last) latest = Math.max(latest, Number.parseInt(last.slice(0, 8), 36));
  return newRunId();
}

/** The time in milliseconds and then three random characters, in base 36: ids sort by when they were made. */
export function newRunId(): string {
  latest = Math.max(Date.now(), latest + 1);
  const random = randomInt(36 ** 3).toString(36);
  return latest.toString(36).padStart(8, '0') + random.padStart(3, '0');
}
