import type { Failure } from '../model/check.ts';
import { clip } from '../model/format.ts';

export interface ProblemReport {
  tool: string;
  /** Duplicates included. The tool's own total where it prints one, since it may list only the first few. */
  count: number;
  problems: Failure[];
  /** A syntax error or a crash hid the rest, so a low count is no progress. */
  aborted: boolean;
}

export type ProblemReader = (lines: string[]) => ProblemReport | null;

/** `name` is the rule or code that was broken. */
export function problem(name: string, message: string, file?: string, line?: string): Failure {
  return { name, message: clip(message.trim(), 400), ...(file && { file }), ...(line && { line: Number(line) }) };
}

/** Beside an error, a compiler's warnings are not what fails the build, and would bury it. */
export function withoutWarnings(problems: Failure[]): Failure[] {
  const errors = problems.filter(({ name }) => name !== 'warning');
  return errors.length > 0 ? errors : problems;
}

/** The sum of the numbers that `pattern` captures, over every line; `undefined` if no line matches. */
export function statedTotal(lines: string[], pattern: RegExp): number | undefined {
  const counts = lines.flatMap((line) => pattern.exec(line)?.slice(1) ?? []);
  return counts.length > 0 ? counts.reduce((sum, count) => sum + Number(count ?? 0), 0) : undefined;
}

export function toReport(
  tool: string,
  problems: Failure[],
  total: number | undefined,
  aborted: boolean,
): ProblemReport | null {
  if (problems.length === 0 && total === undefined && !aborted) return null;
  return { tool, count: total ?? problems.length, problems, aborted };
}
