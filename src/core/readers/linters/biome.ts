import { type ProblemReport, problem, statedTotal, toReport } from '../problem-report.ts';

const HEADING =
  /^(?:(\S+?)(?::(\d+):\d+)? )?((?:lint|assist|suppressions|internalError)\/\S+|format|parse|deserialize|configuration|organizeImports) +(?:FIXABLE +)?━/;

export function readBiome(lines: string[]): ProblemReport | null {
  const problems = lines.flatMap((text, index) => {
    const [, file, line, rule] = text.endsWith('━') ? (HEADING.exec(text) ?? []) : [];
    const [, mark, message = ''] = (rule && /^ +(\S) (.*)$/.exec(lines[index + 2] ?? '')) || [];
    return rule && mark !== 'i' && mark !== 'ℹ' ? [problem(rule, message, file, line)] : [];
  });
  const checked = lines.findIndex((text) => /^Checked \d+ files? in /.test(text));
  if (checked < 0 && problems.length === 0) return null;
  const totals = lines.filter((_, index) =>
    lines.slice(Math.max(0, index - 2), index).some((text) => text.startsWith('Checked ')),
  );
  const total = checked < 0 ? undefined : (statedTotal(totals, /^Found (\d+) (?:error|warning)s?\.$/) ?? 0);
  return toReport(
    'biome',
    problems,
    total,
    problems.some(({ name }) => /^(?:parse|deserialize|configuration|internalError)/.test(name)),
  );
}
