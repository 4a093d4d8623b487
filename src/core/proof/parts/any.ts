import { take, tally } from '../../model/tally.ts';

const GIVES_UP_TYPE = / as (any|never)\b|: any\b(?!\[)/g;
const TYPE = String.raw`[\w.]+(<[^<>]{0,200}>)?(\[\])*`;
const ANNOTATION = new RegExp(String.raw`(\??:| as) ${TYPE}( \| ${TYPE})*`, 'g');

/**
 * `current` with the old line in place of each that differs only in its types, and has gained an `any`. That is a
 * suppression like any other. New code may use it as freely as the project's rules allow.
 */
export function withoutNewAny(current: string, original: string): string {
  if (current.search(GIVES_UP_TYPE) < 0) return current;
  const countIn = (line: string) => line.match(GIVES_UP_TYPE)?.length ?? 0;
  const bare = (line: string) => line.replace(ANNOTATION, '').replace(/[\s()]/g, '');
  const [lines, oldLines] = [current.split('\n'), original.split('\n')];
  const [kept, now] = [new Set(oldLines), tally(lines)];
  const lost = new Map(oldLines.filter((line) => !take(now, line)).map((line) => [bare(line), line]));
  const restored = lines.map((line) => {
    const before = kept.has(line) ? undefined : lost.get(bare(line));
    return before !== undefined && countIn(before) < countIn(line) ? before : line;
  });
  return restored.join('\n');
}
