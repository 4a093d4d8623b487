import { type ProblemReport, problem, toReport, withoutWarnings } from '../problem-report.ts';

const LOCATED =
  /^(?:vet: )?((?:[A-Za-z]:)?[^\s:]+\.[A-Za-z]\w*):(\d+)(?::\d+:|:(?= (?:fatal )?(?:error|warning)))+ (?!note:)(.+)$/;
const MAVEN = /^\[ERROR\] (\S.*\.java):\[(\d+),\d+\] (.+)$/;

/** The `file:line:column: message` of go vet, golangci-lint, C compilers, shellcheck and many more. */
export function readLocated(lines: string[]): ProblemReport | null {
  // Maven lists the compiler's errors a second time, after its verdict.
  const verdict = lines.findIndex((text) => text.startsWith('[ERROR] Failed to execute goal'));
  const all = lines.slice(0, verdict < 0 ? undefined : verdict).flatMap((text) => {
    const [, file, line, message] = LOCATED.exec(text) ?? MAVEN.exec(text) ?? [];
    return message
      ? [problem(/^(?:fatal )?(error|warning)\b/.exec(message)?.[1] ?? 'problem', message, file, line)]
      : [];
  });
  const problems = withoutWarnings(all);
  const aborted =
    lines.some((text) => text.startsWith('vet: ')) ||
    problems.some(({ message }) =>
      /^(?:syntax error|fatal error|too many errors|expected ['"])|\(typecheck\)$/.test(message),
    );
  return toReport(problems.some(({ file }) => file?.endsWith('.go')) ? 'go' : 'compiler', problems, undefined, aborted);
}
