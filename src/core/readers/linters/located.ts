import { type ProblemReport, problem, toReport } from '../problem-report.ts';

const LOCATED =
  /^(?:vet: )?((?:[A-Za-z]:)?[^\s:]+\.[A-Za-z]\w*):(\d+)(?::\d+:|:(?= (?:fatal )?(?:error|warning)))+ (?!note:)(.+)$/;

/** The `file:line:column: message` of go vet, golangci-lint, C compilers, shellcheck and many more. */
export function readLocated(lines: string[]): ProblemReport | null {
  const problems = lines.flatMap((text) => {
    const [, file, line, message] = LOCATED.exec(text) ?? [];
    return message
      ? [problem(/^(?:fatal )?(error|warning)\b/.exec(message)?.[1] ?? 'problem', message, file, line)]
      : [];
  });
  const aborted =
    lines.some((text) => text.startsWith('vet: ')) ||
    problems.some(({ message }) =>
      /^(?:syntax error|fatal error|too many errors|expected ['"])|\(typecheck\)$/.test(message),
    );
  return toReport(problems.some(({ file }) => file?.endsWith('.go')) ? 'go' : 'compiler', problems, undefined, aborted);
}
