import { readCobertura } from './coverage/cobertura.ts';
import { readGoProfile } from './coverage/go-profile.ts';
import { readIstanbul } from './coverage/istanbul.ts';
import { readLcov } from './coverage/lcov.ts';
import type { Metric, Reading } from './coverage/measure.ts';
import { readStatedTotals } from './coverage/stated.ts';
import { readTables } from './coverage/tables.ts';
import { toLines } from './lines.ts';
import { splitStreams } from './streams.ts';

/** An lcov, Cobertura, Istanbul or Go coverage file. The problem says whether it is empty, truncated or malformed. */
export function readCoverageFile(text: string, metric: Metric): Reading {
  const content = text.trim();
  if (!content) return { problem: 'it is empty' };
  if (content.startsWith('<')) return readCobertura(content, metric);
  if (content.startsWith('{')) return readIstanbul(content, metric);
  const lines = toLines(content)
    .map((line) => line.trim())
    .filter(Boolean);
  if (content.startsWith('mode: ')) return readGoProfile(lines, metric);
  if (/^(?:TN|SF):/m.test(content)) return readLcov(lines, metric);
  return { problem: 'it is malformed: not lcov, Cobertura, Istanbul JSON or a Go profile, in UTF-8' };
}

/** The total that a command printed. Of several, as from a monorepo's packages, the lowest: they cannot be added up. */
export function readCoverageOutput(output: string, metric: Metric): Reading {
  const streams = splitStreams(toLines(output));
  const tables = streams.flatMap(({ lines }) => readTables(lines, metric));
  const readings = tables.length > 0 ? tables : streams.flatMap(({ lines }) => readStatedTotals(lines, metric));
  const measured = readings.filter((reading) => 'percent' in reading).sort((a, b) => a.percent - b.percent);
  const [lowest] = measured;
  if (!lowest) return readings[0] ?? { problem: 'it prints no coverage total; name its report file in `results`' };
  return measured.at(-1)?.percent === lowest.percent ? lowest : { ...lowest, lowestOf: measured.length };
}
