import { hitCounter, isLineLike, type Metric, type Reading } from './measure.ts';

const ENTRIES: Record<string, RegExp> = {
  DA: /^DA:(?<key>\d+),(?<hits>-?[\d.e+]+)(?:,\S+)?$/,
  BRDA: /^BRDA:(?<key>.+),(?<hits>-|-?[\d.e+]+|NaN)$/,
  FNDA: /^FNDA:(?<hits>[\d.e+]+),(?<key>.*)$/,
  FNA: /^FNA:(?<key>\d+),(?<hits>[\d.e+]+),.*$/,
};

export function readLcov(lines: string[], metric: Metric): Reading {
  if (lines.at(-1) !== 'end_of_record') return { problem: 'it is truncated: its last record has no end_of_record' };
  const wanted = isLineLike(metric) ? ['DA'] : metric === 'branches' ? ['BRDA'] : ['FNDA', 'FNA'];
  const things = hitCounter();
  let file: string | undefined;
  // Two functions of a file may have one name.
  let namesakes = new Map<string, number>();
  for (const line of lines) {
    if (line === 'end_of_record') file = undefined;
    if (line === 'end_of_record' || line.startsWith('#')) continue;
    const type = /^([A-Z]+):/.exec(line)?.[1];
    if (type === 'SF' && file) return { problem: `it is truncated: the record of ${file} has no end_of_record` };
    if (type === 'SF') [file, namesakes] = [line.slice(3), new Map()];
    const pattern = type && ENTRIES[type];
    const entry = pattern ? pattern.exec(line)?.groups : undefined;
    if (!type || (pattern && !(entry && file))) return { problem: `it is malformed lcov, at "${line.slice(0, 60)}"` };
    if (!entry || !wanted.includes(type)) continue;
    const { key = '', hits } = entry;
    if (type === 'FNDA') namesakes.set(key, (namesakes.get(key) ?? 0) + 1);
    things.add(`${file}:${key}:${namesakes.get(key)}`, Number(hits) > 0);
  }
  return things.measure(metric);
}
