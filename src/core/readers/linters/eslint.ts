import type { Failure } from '../../model/check.ts';
import { type ProblemReport, problem, statedTotal, toReport } from '../problem-report.ts';

/** The default, "stylish" format. Errors come before warnings, which may not be what fails the command. */
export function readEslint(lines: string[]): ProblemReport | null {
  const errors: Failure[] = [];
  const warnings: Failure[] = [];
  let file: string | undefined;
  for (const [index, text] of lines.entries()) {
    const [, line, severity, rest = ''] = /^ +(\d+):\d+ +(error|warning) +(\S.*)$/.exec(text) ?? [];
    if (!line) continue;
    if (/^\S/.test(lines[index - 1] ?? '')) file = lines[index - 1];
    const gap = rest.lastIndexOf('  ');
    const found =
      gap < 0 ? problem('eslint', rest, file, line) : problem(rest.slice(gap + 2), rest.slice(0, gap), file, line);
    (severity === 'error' ? errors : warnings).push(found);
  }
  const crashed = lines.some((text) => text.startsWith('Oops! Something went wrong!'));
  const aborted = crashed || errors.some(({ message }) => message.startsWith('Parsing error'));
  return toReport('eslint', [...errors, ...warnings], statedTotal(lines, /^✖ (\d+) problems? \(/), aborted);
}
