import { type ProblemReport, problem, toReport, withoutWarnings } from '../problem-report.ts';

/** Errors in parsing and in finding names: the compiler stops before it checks types, borrows or lints. */
const EARLY =
  /^(?:expected |unexpected |unknown start|unterminated |mismatched closing|this file contains an unclosed|unresolved import|file not found)/;

/** rustc and Clippy. */
export function readRustc(lines: string[]): ProblemReport | null {
  const all = lines.flatMap((text, index) => {
    const [, severity, code, message = ''] = /^(error|warning)(?:\[(\w+)\])?: (.*)$/.exec(text) ?? [];
    const [, file, line] = (severity && /^ *--> (.+\.rs):(\d+):\d+$/.exec(lines[index + 1] ?? '')) || [];
    return severity && file ? [problem(code ?? severity, message, file, line)] : [];
  });
  const problems = withoutWarnings(all);
  const isClippy = lines.some((text) => text.includes('rust-clippy') || text.includes('clippy::'));
  const aborted = problems.some(({ name, message }) => name !== 'warning' && EARLY.test(message));
  return toReport(isClippy ? 'clippy' : 'rustc', problems, undefined, aborted);
}
