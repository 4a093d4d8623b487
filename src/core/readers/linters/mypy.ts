import { type ProblemReport, problem, statedTotal, toReport } from '../problem-report.ts';

export function readMypy(lines: string[]): ProblemReport | null {
  const problems = lines.flatMap((text) => {
    const [, file, line, message] = /^(\S.*?\.pyi?)(?::(\d+))?(?::\d+){0,3}: error: (.*)$/.exec(text) ?? [];
    const code = message && / {2}\[([\w-]+)\]$/.exec(message);
    return message
      ? [problem(code ? (code[1] as string) : 'mypy', code ? message.slice(0, code.index) : message, file, line)]
      : [];
  });
  const total = statedTotal(lines, /^Found (\d+) errors? in \d+ files? \((?:checked|errors prevented)/);
  return toReport(
    'mypy',
    problems,
    total,
    lines.some((text) => text.endsWith('(errors prevented further checking)')),
  );
}
