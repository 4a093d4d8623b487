import { isLineLike, type Metric, type Reading, unmeasured } from './measure.ts';

const PERCENT = String.raw`(?<percent>\d{1,3}(?:\.\d+)?)`;
const METRIC = '(?<name>line|statement|branch|function)e?s?';
const LABEL = `(?:(?:total|overall|test|code) )*(?:${METRIC} )?coverage`;
const COUNTS = String.raw`(?: \([^)]*\))?\.?`;
const FORMS = [
  `${LABEL}(?: is)? ?[:=]? ?${PERCENT} ?%${COUNTS}`,
  `${PERCENT} ?% ${LABEL}${COUNTS}`,
  `${METRIC}\\.* ?: ?${PERCENT} ?%${COUNTS}`,
].map((form) => new RegExp(`^${form}$`, 'i'));
/** Istanbul's last row without its heading, as `grep` leaves it. */
const ROW = /^All files \| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \| ([\d.]+)(?: \|)*$/;
const ROW_METRICS: Metric[] = ['statements', 'branches', 'functions', 'lines'];

/** Totals that a script states in a line of their own, such as `Coverage: 92%`, where no tool's table is printed. */
export function readStatedTotals(lines: string[], metric: Metric): Reading[] {
  return lines.flatMap((raw) => {
    if (raw.length > 200) return [];
    const line = raw.trim().replace(/\s+/g, ' ');
    const row = ROW.exec(line);
    if (row) return stated(row[1 + ROW_METRICS.indexOf(metric)], metric);
    const { name, percent } = FORMS.map((form) => form.exec(line)?.groups).find(Boolean) ?? {};
    const isAsked = name ? metric.startsWith(name.toLowerCase()) : isLineLike(metric);
    return percent && isAsked ? stated(percent, metric) : [];
  });
}

function stated(digits: string | undefined, metric: Metric): Reading {
  return Number(digits) <= 100 ? { percent: Number(digits) } : unmeasured(metric);
}
