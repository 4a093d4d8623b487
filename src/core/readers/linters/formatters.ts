import { type ProblemReport, problem, toReport } from '../problem-report.ts';

const UNFORMATTED = [
  { tool: 'prettier', pattern: /^\[warn\] (?!Code style issues|Ignored unknown)(\S.*\.\w+)$/ },
  { tool: 'ruff format', pattern: /^Would reformat: (.+)$/ },
  { tool: 'black', pattern: /^would reformat (.+)$/ },
  { tool: 'rustfmt', pattern: /^Diff in (.+?)(?::| at line )(\d+):$/ },
];

/** Formatters in their checking mode, which list the files that they would change. */
export function readFormatters(lines: string[]): ProblemReport | null {
  // "[warn]" is anyone's prefix; Prettier announces itself.
  const isPrettier = lines.some(
    (text) => text === 'Checking formatting...' || text.startsWith('[warn] Code style issues'),
  );
  const unparsed = lines.flatMap((text) => {
    const [, file, message, line] =
      (isPrettier && /^\[error\] (\S+): (SyntaxError: .*) \((\d+):\d+\)$/.exec(text)) || [];
    return message ? [problem('prettier', message, file, line)] : [];
  });
  const unformatted = UNFORMATTED.filter(({ tool }) => isPrettier || tool !== 'prettier').flatMap(({ tool, pattern }) =>
    lines.flatMap((text) => {
      const [, file, line] = pattern.exec(text) ?? [];
      return file ? [problem(tool, 'Not formatted.', file, line)] : [];
    }),
  );
  const problems = [...unparsed, ...unformatted];
  return toReport(problems[0]?.name ?? '', problems, undefined, unparsed.length > 0);
}
