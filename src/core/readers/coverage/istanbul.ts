import { isObject, readJsonText } from '../json.ts';
import { hitCounter, type Metric, measure, type Reading } from './measure.ts';

const COUNTERS = { lines: 's', statements: 's', branches: 'b', functions: 'f' };
const MALFORMED = { problem: "it is malformed: not Istanbul's coverage-summary.json or coverage-final.json" };

export function readIstanbul(text: string, metric: Metric): Reading {
  const parsed = readJsonText(text);
  if ('problem' in parsed) return parsed;
  const summary = pick(parsed.value, 'total', metric);
  if (summary === undefined) return readFinal(Object.entries(parsed.value as object), metric);
  const [covered, total] = [pick(summary, 'covered'), pick(summary, 'total')];
  return typeof covered === 'number' && typeof total === 'number' ? measure(covered, total, metric) : MALFORMED;
}

function readFinal(files: [string, unknown][], metric: Metric): Reading {
  const things = hitCounter();
  for (const [path, file] of files) {
    const counters = pick(file, COUNTERS[metric]);
    if (!isObject(counters)) return MALFORMED;
    for (const [id, hits] of Object.entries(counters)) {
      // A line is covered if any statement that starts on it is.
      const key = metric === 'lines' ? pick(file, 'statementMap', id, 'start', 'line') : id;
      if (key === undefined) return MALFORMED;
      for (const [arm, count] of [hits].flat().entries()) things.add(`${path}:${key}:${arm}`, Number(count) > 0);
    }
  }
  return things.measure(metric);
}

function pick(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inside, key) => (isObject(inside) ? inside[key] : undefined), value);
}
