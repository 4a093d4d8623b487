import { isLineLike, type Metric, measure, type Reading, unmeasured } from './measure.ts';

/** What `go test -coverprofile` writes. With `-coverpkg`, a block is listed once for each package that was tested. */
export function readGoProfile(lines: string[], metric: Metric): Reading {
  if (!isLineLike(metric)) return unmeasured(metric);
  const blocks = new Map<string, { statements: number; isHit: boolean }>();
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('mode: ')) continue;
    const [, block, statements, hits] = /^(.+:\d+\.\d+,\d+\.\d+) (\d+) (\d+)$/.exec(line) ?? [];
    if (!block)
      return { problem: `it is ${index === lines.length - 1 ? 'truncated' : 'malformed'}, at "${line.slice(0, 60)}"` };
    blocks.set(block, { statements: Number(statements), isHit: hits !== '0' || blocks.get(block)?.isHit === true });
  }
  const sum = (list: { statements: number }[]) => list.reduce((count, { statements }) => count + statements, 0);
  const all = [...blocks.values()];
  const reading = measure(sum(all.filter(({ isHit }) => isHit)), sum(all), metric);
  return 'problem' in reading ? reading : { ...reading, counted: 'statements' };
}
