import { maskQuoted } from '../../project/commands/shell-steps.ts';
/** A way in which a command makes a poor check, and the same command without it. */
export interface Weakness {
  message: string;
  title: string;
  better: string;
}

interface Rule {
  /** The part to replace. */
  pattern: RegExp;
  /** The rule is for these programs only. */
  among?: RegExp;
  /** It matters only where the exit code is all that is checked. */
  aboutExitCode?: true;
  why: string;
  replacement?: string;
}

const ALWAYS_SUCCEEDS = String.raw`(?:(?:/(?:usr/)?bin/)?true|:|exit(?: /b)? 0|(?:echo|printf)\b[^;&|\n>]*)`;
const flag = (names: string) => new RegExp(` (?:${names})(?= |$)`);

const RULES: Rule[] = [
  {
    // A block stops at a line that fails, unless the failure is before an `&&`.
    pattern: new RegExp(
      String.raw` ?\|\| ?${ALWAYS_SUCCEEDS}(?= ?(?:$|&&|\)))|(?<!\n[^]*) ?; ?${ALWAYS_SUCCEEDS};?$|(?<=&&.*)\n ?${ALWAYS_SUCCEEDS};?$`,
    ),
    aboutExitCode: true,
    why: 'turns every failure into exit 0, so this condition cannot fail',
  },
  { pattern: / &$/, why: 'leaves the command running and exits 0 at once, so this condition cannot fail' },
  {
    pattern: flag(String.raw`--exit-zero|--issues-exit-code[= ]0|-Dmaven\.test\.failure\.ignore(?:=true)?`),
    aboutExitCode: true,
    why: 'exits 0 whatever is found, so this condition cannot fail',
  },
  {
    pattern: flag('--passWithNoTests|--pass-with-no-tests|--if-present|-DskipTests(?:=true)?'),
    why: 'lets it pass when nothing ran',
  },
  {
    pattern: / watch(?= |$)/,
    among: /\bvitest watch/,
    why: 'never ends, so the check would hang',
    replacement: ' run',
  },
  { pattern: flag('--watch(?:All)?(?:=true)?|--looponfail|--continuous'), why: 'never ends, so the check would hang' },
  { pattern: flag('-w'), among: /\b(?:tsc|mocha|vitest|ava)\b[^;&|]* -w/, why: 'never ends, so the check would hang' },
  {
    pattern: /(?<=\bcargo) watch -x|(?<=\bdotnet) watch|(?<=\w)[:-]watch(?= |$)/,
    why: 'never ends, so the check would hang',
  },
  { pattern: /\b(?:ptw|pytest-watch)\b/, why: 'never ends, so the check would hang', replacement: 'pytest' },
  {
    pattern: flag('-u|--update|--updateSnapshot|--update-snapshots|--snapshot-update|--test-update-snapshots'),
    among: /\b(?:jest|vitest|ava|playwright|pytest|node --test|(?:npm|pnpm|yarn|bun)(?: run)? test)\b/,
    why: 'records whatever the code does as what is expected, so a snapshot test cannot fail',
  },
  {
    pattern: flag('--onlyChanged|--only-changed|--changed|--onlyFailures|--lf|--last-failed'),
    why: 'runs only some of the tests, so a pass says nothing about the rest',
  },
  {
    pattern: flag('-x|--exitfirst|--bail(?:=1)?|-failfast|--fail-fast|--maxfail=1'),
    among: /\b(?:pytest|jest|vitest|mocha|go test|rspec|npm test)\b/,
    why: 'stops at the first failure, which hides progress and can look like a stall',
  },
  {
    pattern: flag('--write'),
    among: /\bprettier\b/,
    why: 'rewrites the files instead of checking them',
    replacement: ' --check',
  },
  {
    pattern: flag('--fix|--write'),
    among: /lint\b|\b(?:ruff|biome|clippy)\b/,
    why: "changes files during the check, where the changes are nobody's work",
  },
  {
    pattern: /^gofmt -l [^;&|]+$/,
    aboutExitCode: true,
    why: 'exits 0 even when it lists files',
    replacement: 'test -z "$($&)"',
  },
  {
    pattern: /^curl(?!.* (?:-[a-zA-Z]*f|--fail)|.*\|)(?= )/,
    aboutExitCode: true,
    why: 'exits 0 on a 404 or a 500 unless it is given --fail',
    replacement: 'curl --fail',
  },
];

const LONGEST = 2000;

export function findWeakness(command: string, onlyExitCode: boolean): Weakness | undefined {
  if (command.length > LONGEST) return undefined;
  const syntax = maskQuoted(command);
  for (const { pattern, among, aboutExitCode, why, replacement = '' } of RULES) {
    const match = pattern.exec(syntax);
    if (!match || among?.test(syntax) === false) continue;
    if (aboutExitCode && (!onlyExitCode || /\bset -\w*e|\bexit [1-9$]/.test(syntax))) continue;
    const found = command.slice(match.index, match.index + match[0].length);
    const instead = replacement.replace('$&', () => found);
    const better = command.slice(0, match.index) + instead + command.slice(match.index + found.length);
    const title = replacement ? `Change to ${instead.trim()}` : `Remove ${found.trim()}`;
    if (better.trim()) return { message: `\`${found.trim()}\` ${why}.`, title, better: better.trim() };
  }
  return undefined;
}

export function checksNothing(command: string): boolean {
  return new RegExp(`^${ALWAYS_SUCCEEDS}$`).test(command) && !/[$`]/.test(command);
}

/** The package script that a command is no more than a call of. */
export function scriptCalledBy(command: string): string | undefined {
  const [, run, builtIn] =
    /^(?:(?:npm|pnpm|yarn|bun) run ([\w:.-]+)|(?:npm|pnpm|yarn) (test|start))$/.exec(command) ?? [];
  return run ?? builtIn;
}
