import { toLines } from './lines.ts';
import { readBiome } from './linters/biome.ts';
import { readEslint } from './linters/eslint.ts';
import { readFormatters } from './linters/formatters.ts';
import { readLocated } from './linters/located.ts';
import { readMypy } from './linters/mypy.ts';
import { readPyright } from './linters/pyright.ts';
import { readRuff } from './linters/ruff.ts';
import { readRustc } from './linters/rustc.ts';
import { readTsc } from './linters/tsc.ts';
import type { ProblemReader, ProblemReport } from './problem-report.ts';
import { fromStream, type Stream, splitStreams } from './streams.ts';

const READERS: ProblemReader[] = [
  readTsc,
  readEslint,
  readBiome,
  readRuff,
  readMypy,
  readPyright,
  readRustc,
  readFormatters,
];

/** What the linters, type checkers, compilers and formatters in `output` found, summed; `null` if there were none. */
export function readProblems(output: string): ProblemReport | null {
  if (!output) return null;
  const reports = splitStreams(toLines(output)).flatMap(readStream);
  if (reports.length === 0) return null;
  return {
    tool: [...new Set(reports.map(({ tool }) => tool))].join(', '),
    count: reports.reduce((sum, { count }) => sum + count, 0),
    problems: reports.flatMap(({ problems }) => problems),
    aborted: reports.some(({ aborted }) => aborted),
  };
}

function readStream(stream: Stream): ProblemReport[] {
  const known = READERS.flatMap((read) => read(stream.lines) ?? []);
  const reports = known.some(({ count }) => count > 0) ? known : known.concat(readLocated(stream.lines) ?? []);
  return reports.map((report) => ({
    ...report,
    problems: report.problems.map((found) => (found.file ? { ...found, file: fromStream(stream, found.file) } : found)),
  }));
}
