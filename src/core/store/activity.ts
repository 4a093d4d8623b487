import { statSync } from 'node:fs';
import type { Activity } from '../model/events.ts';
import { clip, plural } from '../model/format.ts';
import type { Mask } from '../process/secrets.ts';
import { appendLines, isDiskFull, type LineWriter, tailLines } from './json-lines.ts';
import { activityFile, journalFile } from './paths.ts';

/** `after` is how long the journal was at the time, which places the line among the run's events. */
export type ActivityLine = Activity & { after: number };

export interface ActivityLog {
  write(activity: Activity): void;
  close(): void;
}

const HEAD_BYTES = 4 * 1024 * 1024;
const TAIL = { lines: 200, characters: 512 * 1024 };
const LONGEST_TEXT = 32 * 1024;

/** Past its first 4 MB a turn's activity is left out, but for the end of it, which is written on `close`. */
export function openActivity(runFolder: string, turn: number, mask: Mask): ActivityLog {
  let file = openIfRoom(activityFile(runFolder, turn));
  const tail: Activity[] = [];
  let tailCharacters = 0;
  let leftOut = 0;

  function record(activity: Activity): void {
    const after = statSync(journalFile(runFolder), { throwIfNoEntry: false })?.size ?? 0;
    file?.append([{ ...activity, text: clip(mask(activity.text), LONGEST_TEXT), after }]);
  }

  function write(activity: Activity): void {
    if (!file) return;
    if (file.size() < HEAD_BYTES) {
      record(activity);
      return;
    }
    if (tail.length === 0) record({ by: activity.by, kind: 'text', text: '[Long output: the end of it will follow]' });
    tail.push(activity);
    tailCharacters += activity.text.length;
    while (tail.length > TAIL.lines || (tail.length > 1 && tailCharacters > TAIL.characters)) {
      tailCharacters -= tail.shift()?.text.length ?? 0;
      leftOut++;
    }
  }

  function close(): void {
    if (tail[0] && leftOut > 0) record({ by: tail[0].by, kind: 'text', text: `[${plural(leftOut, 'line')} left out]` });
    tail.forEach(record);
    file?.close();
    file = null;
  }

  return { write, close };
}

export function readActivity(runFolder: string, turn: number): Activity[] {
  return tailActivity(runFolder, turn)().map(({ after, ...activity }) => activity);
}

export function tailActivity(runFolder: string, turn: number): () => ActivityLine[] {
  const read = tailLines<ActivityLine>(activityFile(runFolder, turn));
  return () => read().flatMap(({ value }) => (typeof value.text === 'string' ? [value] : []));
}

function openIfRoom(file: string): LineWriter | null {
  try {
    return appendLines(file);
  } catch (error) {
    if (isDiskFull(error)) return null;
    throw error;
  }
}
