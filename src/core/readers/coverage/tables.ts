import { isLineLike, type Metric, measure, type Reading, unmeasured } from './measure.ts';

type TableReader = (lines: string[], metric: Metric) => Reading[];

const READERS: TableReader[] = [
  readIstanbulSummary,
  readBarredTable,
  readCoveragePy,
  readGo,
  readTarpaulin,
  readLlvmCov,
];
const COLUMNS = { lines: /\blines? %|% lines/i, statements: /stmts/i, branches: /branch/i, functions: /funcs/i };

/** Every coverage total in what one task printed. */
export function readTables(lines: string[], metric: Metric): Reading[] {
  return READERS.flatMap((read) => read(lines, metric));
}

function readIstanbulSummary(lines: string[], metric: Metric): Reading[] {
  return lines.flatMap((line) => {
    const [, name, percent, covered, total] = /^(\w+) +: (\S+)% \( (\d+)\/(\d+) \)/.exec(line) ?? [];
    if (name?.toLowerCase() !== metric) return [];
    const counted = measure(Number(covered), Number(total), metric);
    // The same cut-off figure as in the table, which is often printed too.
    return 'percent' in counted ? { ...counted, percent: Math.min(counted.percent, Number(percent) || 0) } : counted;
  });
}

/** Istanbul's (nyc, c8, jest, vitest), node:test's and bun's. */
function readBarredTable(lines: string[], metric: Metric): Reading[] {
  let heading: string[] = [];
  let files = 0;
  return lines.flatMap((line, index) => {
    if (!line.includes('|')) return [];
    const cells = line
      .replace(/^[#ℹ] /, '')
      .split('|')
      .map((cell) => cell.trim());
    if (/^file$/i.test(cells[0] ?? '')) [heading, files] = [cells, -1];
    // A narrow terminal shortens the first column.
    if (!/^(?:all files|…\w* ?files|\.\.\.\w* ?files)$/i.test(cells[0] ?? '') || heading.length === 0) {
      files += Number(!line.startsWith('-'));
      return [];
    }
    const columnOf = (wanted: Metric) => heading.findIndex((name) => COLUMNS[wanted].test(name));
    const column = columnOf(metric) < 0 && metric === 'statements' ? columnOf('lines') : columnOf(metric);
    const percent = Number(cells[column] || Number.NaN);
    // node:test gives 100% to a table with no files in it.
    const isEmpty = /^[#ℹ]/.test(lines[index] as string) && files === 0;
    return percent >= 0 && percent <= 100 && !isEmpty ? { percent } : unmeasured(metric);
  });
}

/** From the counts, since its percentage is rounded, and with `--branch` mixes lines with branches. */
function readCoveragePy(lines: string[], metric: Metric): Reading[] {
  return lines.flatMap((line) => {
    const [, statements, missed] = (/^TOTAL +(\d+) +(\d+)(?: +\d+ +\d+)? +[\d.]+%$/.exec(line) ?? []).map(Number);
    if (statements === undefined || missed === undefined) return [];
    if (isLineLike(metric)) return measure(statements - missed, statements, metric);
    return { problem: `its table has no total of ${metric}; name an XML or lcov report in \`results\`` };
  });
}

function readGo(lines: string[], metric: Metric): Reading[] {
  const percents = (pattern: RegExp) => lines.flatMap((line) => pattern.exec(line)?.[1] ?? []).map(Number);
  const totals = percents(/^total:\s+\(statements\)\s+(\d+\.\d+)%$/);
  const found = totals.length > 0 ? totals : percents(/(?:^|\t)coverage: (\d+\.\d+)% of statements/);
  return found.map((percent) => (isLineLike(metric) ? { percent, counted: 'statements' } : unmeasured(metric)));
}

function readTarpaulin(lines: string[], metric: Metric): Reading[] {
  return lines.flatMap((line) => {
    const [, covered, total] = /^[\d.]+% coverage, (\d+)\/(\d+) lines covered/.exec(line) ?? [];
    if (!total) return [];
    return isLineLike(metric) ? measure(Number(covered), Number(total), metric) : unmeasured(metric);
  });
}

function readLlvmCov(lines: string[], metric: Metric): Reading[] {
  const name = { lines: 'Lines', statements: 'Regions', branches: 'Branches', functions: 'Functions' }[metric];
  let column: number | undefined;
  return lines.flatMap((line) => {
    if (/^Filename +Regions /.test(line)) column = line.split(/ {2,}/).indexOf(name);
    if (column === undefined || !line.startsWith('TOTAL ')) return [];
    const [total = 0, missed = 0] = column < 0 ? [] : line.split(/ +/).slice(column).map(Number);
    return measure(total - missed, total, metric);
  });
}
