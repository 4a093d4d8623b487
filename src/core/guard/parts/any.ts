const GIVES_UP_TYPE = / as (any|never)\b(\[\])?|: any\b(?!\[)/g;

/**
 * `current` with the old line in place of each that has gained nothing but an `any`, which is then a suppression like
 * any other. New code may use it as freely as the project's rules allow.
 */
export function withoutNewAny(current: string, original: string): string {
  if (current.search(GIVES_UP_TYPE) < 0) return current;
  const countIn = (line: string) => line.match(GIVES_UP_TYPE)?.length ?? 0;
  const bare = (line: string) => line.replace(GIVES_UP_TYPE, '').replace(/[\s()]/g, '');
  const oldLines = original.split('\n');
  const [kept, old] = [new Set(oldLines), new Map(oldLines.map((line) => [bare(line), line]))];
  const lines = current.split('\n').map((line) => {
    const before = kept.has(line) ? undefined : old.get(bare(line));
    return before !== undefined && countIn(before) < countIn(line) ? before : line;
  });
  return lines.join('\n');
}
