import { type ProblemReport, problem, toReport } from '../problem-report.ts';

const RULE = '([A-Z]+\\d+|invalid-syntax|SyntaxError|[a-z]+(?:-[a-z]+)+(?=:)):? (?:\\[\\*\\] )?(.*)$';
const CONCISE = new RegExp(`^(\\S.*?\\.(?:pyi?|ipynb)):(?:cell \\d+:)?(\\d+):\\d+: ${RULE}`);
const FULL = new RegExp(`^${RULE}`);

/** Ruff's full and concise formats. Flake8 prints the concise one too. */
export function readRuff(lines: string[]): ProblemReport | null {
  const problems = lines.flatMap((text, index) => {
    const [, file, line, rule, message = ''] = CONCISE.exec(text) ?? [];
    if (rule) return [problem(rule, message, file, line)];
    const [, path, number] = /^ *--> (.+\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):\d+$/.exec(text) ?? [];
    const [, code, said = ''] = (path && FULL.exec(lines[index - 1] ?? '')) || [];
    return code ? [problem(code, said, path, number)] : [];
  });
  const aborted =
    lines.includes('ruff failed') || problems.some(({ name }) => /^(?:invalid-syntax|SyntaxError|E999)$/.test(name));
  return toReport('ruff', problems, undefined, aborted);
}
