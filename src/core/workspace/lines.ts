import { diffArrays } from 'diff';
import type { Versions } from './merge.ts';

/** Lines `start` to `end` of the base, replaced by `lines`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

const MOST_EDITS = 2000;

/**
 * A three-way merge that, unlike git's, accepts changes on neighbouring lines. That is too bold for joining two people's
 * work, but right for taking apart what already stands in one file. `null` if both sides changed the same lines.
 */
export function mergeNeighbours({ base, ours, theirs }: Versions<Buffer>): Buffer | null {
  if ([base, ours, theirs].some((content) => content.includes(0))) return null;
  const lines = splitLines(base);
  const [left, right] = [hunksOf(lines, splitLines(ours)), hunksOf(lines, splitLines(theirs))];
  if (!left || !right) return null;
  const merged: string[][] = [];
  let previous: Hunk | undefined;
  for (const hunk of [...left, ...right].sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (previous && JSON.stringify(hunk) === JSON.stringify(previous)) continue;
    if (previous && (hunk.start < previous.end || hunk.end === previous.start)) return null;
    merged.push(lines.slice(previous?.end ?? 0, hunk.start), hunk.lines);
    previous = hunk;
  }
  const result = [...merged, lines.slice(previous?.end ?? 0)].flat();
  const joinsLines = result.slice(0, -1).some((line) => !line.endsWith('\n'));
  return joinsLines ? null : Buffer.from(result.join(''), 'latin1');
}

export function splitLines(content: Buffer): string[] {
  return content.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function hunksOf(base: string[], changed: string[]): Hunk[] | undefined {
  const parts = diffArrays(base, changed, { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const touching = hunks.at(-1)?.end === at ? hunks.pop() : undefined;
      hunks.push({ start: touching?.start ?? at, end, lines: [...(touching?.lines ?? []), ...(added ? value : [])] });
    }
    at = end;
  }
  return hunks;
}
