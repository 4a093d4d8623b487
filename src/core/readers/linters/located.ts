import { type ProblemReport, problem, toReport, withoutWarnings } from '../problem-report.ts';

const LOCATED =
  /^(?:vet: )?((?:[A-Za-z]:)?[^\s:]+\.[A-Za-z]\w*):(\d+)(?::\d+:|:(?= (?:fatal )?(?:error|warning)))+ (?!note:)(.+)$/;
const MSBUILD = /^(\S.*?\.\w+)\((\d+)(?:,\d+)*\): ((?:error|warning) [A-Z]+\d+: .*?)(?: \[[^[\]]*proj\b[^[\]]*\])?$/;
const MAVEN = /^\[ERROR\] (\S.*\.java):\[(\d+),\d+\] (.+)$/;

/** The `file:line:column: message` of go vet, golangci-lint, C compilers, shellcheck and many more. */
export function readLocated(lines: string[]): ProblemReport | null {
  // Maven and MSBuild list the compiler's errors a second time, after their verdict.
  const verdict = lines.findIndex((text) => /^(?:\[ERROR\] Failed to execute goal|Build FAILED\.$)/.test(text));
  const all = lines.slice(0, verdict < 0 ? undefined : verdict).flatMap((text) => {
    const [, file, line, message] = LOCATED.exec(text) ?? MAVEN.exec(text) ?? MSBUILD.exec(text) ?? [];
    return message
      ? [problem(/^(?:fatal )?(error|warning)\b/.exec(message)?.[1] ?? 'problem', message, file, line)]
      : [];
  });
  const problems = withoutWarnings(all);
  const aborted =
    lines.some((text) => text.startsWith('vet: ')) ||
    problems.some(({ message }) =>
      /^(?:syntax error|fatal error|too many errors|expected ['"]|error CS10\d\d:)|\(typecheck\)$/.test(message),
    );
  return toReport(problems.some(({ file }) => file?.endsWith('.go')) ? 'go' : 'compiler', problems, undefined, aborted);
}
