import { type ProblemReport, problem, statedTotal, toReport } from '../problem-report.ts';

export function readPyright(lines: string[]): ProblemReport | null {
  const problems = lines.flatMap((text) => {
    const [, file, line, message] = /^ {2}(\S.*?\.pyi?):(\d+):\d+ - (?:error|warning): (.*)$/.exec(text) ?? [];
    return message ? [problem(/\((report\w+)\)$/.exec(message)?.[1] ?? 'pyright', message, file, line)] : [];
  });
  return toReport(
    'pyright',
    problems,
    statedTotal(lines, /^(\d+) errors?, (\d+) warnings?, \d+ (?:informations?|notes?)$/),
    false,
  );
}
