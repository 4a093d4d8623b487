import { parse } from 'shell-quote';
import { asPosixWords, withPosixPaths } from './windows-words.ts';

/** One simple command of a shell line, without the assignments and launchers in front of it. */
export interface ShellStep {
  words: string[];
  /** Its output is piped, redirected or captured: something else will judge it. */
  consumed: boolean;
  piped?: boolean;
}

const LAUNCHER =
  /^(\w+=\S*|env|exec|time|nice|command|if|then|else|do|!|npx|bunx|uvx|pnpx|cross-env|xvfb-run|timeout( -\S+)* \S+|(npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv|pdm|hatch) run)( --?[\w=-]*)* /;

const SIMPLE_COMMAND = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^()]*\)|[<>]&|&>|[^;|&\n])+/gs;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;
const CHANGES_THE_SHELL = /^((cd|export|set|source|\.) |\w+=\S*$)/;
const BEFORE_A_COMMAND = /^(?:(?:if|then|elif|else|while|until|do|!|\{)\s+|\(\s*)+/;
const ONLY_SYNTAX = /^(for\s|(done|fi|\})(\s|$))/;
const TAKES_A_COMMAND = String.raw`sudo|env|time|xargs|timeout \S+|npx|bunx|uvx|(?:npm|pnpm|yarn|bun|uv|poetry|bundle) (?:run|exec|dlx)`;
const HAS_SUBCOMMANDS = 'git|gh|npm|pnpm|yarn|bun|cargo|go|pip3?|uv|poetry|docker|kubectl|dotnet|make|mvn|gradle';
/** Options may come before the word that says what is done, so then the command is kept whole. */
const PROGRAM = new RegExp(
  String.raw`^(?:(?:${TAKES_A_COMMAND}) )*(?:(?:${HAS_SUBCOMMANDS}) (?:-.*|\S+)|-.*|(?:'[^']*'|"[^"]*"|\S)+)`,
);
const ONLY_SHOWS = /^(tee|cat|head|tail)$/;

export function shellSteps(line: string): ShellStep[] {
  const isWindows = process.platform === 'win32';
  const steps: ShellStep[] = [{ words: [], consumed: false }];
  let target = false;
  for (const token of tokens(isWindows ? withPosixPaths(line) : line)) {
    const step = steps.at(-1) as ShellStep;
    if (typeof token === 'string' || 'pattern' in token) {
      if (!target) step.words.push(typeof token === 'string' ? token : token.pattern);
      target = false;
    } else if ('op' in token && /^[<>]/.test(token.op)) {
      target = true;
      step.consumed ||= token.op === '>' || token.op === '>>';
    } else if ('op' in token) {
      step.piped = token.op === '|';
      step.consumed ||= step.piped;
      steps.push({ words: [], consumed: token.op === '(' && step.words.at(-1)?.endsWith('$') === true });
    }
  }
  const commands = steps
    .map((step) => ({ ...step, words: withoutLaunchers(isWindows ? asPosixWords(step.words) : step.words) }))
    .filter(({ words }) => words.length > 0);
  return commands.map((step, at) =>
    ONLY_SHOWS.test(commands[at + 1]?.words[0] ?? '') && step.piped ? { ...step, consumed: false } : step,
  );
}

/** The parts of `a && b | c`, each as it was typed, but for a closing `2>&1`. */
export function simpleCommands(line: string): string[] {
  return (line.match(SIMPLE_COMMAND) ?? []).map((part) => part.replace(/\s[12]?>&[12]\s*$/, '').trim()).filter(Boolean);
}

/** The commands of `a && b`, if the line is no more than that and each of them can run alone. */
export function independentCommands(line: string): string[] | undefined {
  const commands = simpleCommands(line);
  const isPlain = !/[`$#]/.test(line) && !/[\n;|&<>()]/.test(maskQuoted(line).replaceAll('&&', ''));
  return isPlain && !commands.some((command) => CHANGES_THE_SHELL.test(command)) ? commands : undefined;
}

/** `npm test`, from `CI=1 npm test`. */
export function withoutAssignments(command: string): string {
  return command.replace(/^(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)+/, '');
}

/** The programs that a line runs, each with its subcommand if it has them: `node` and `git stash`. */
export function programsRunBy(line: string): string[] {
  const commands = simpleCommands(line).map((part) => withoutAssignments(part.replace(BEFORE_A_COMMAND, '')));
  return commands.flatMap((command) => (ONLY_SYNTAX.test(command) ? [] : (PROGRAM.exec(command)?.[0] ?? [])));
}

/** The line with a mark for each quoted or escaped character, so that what is left is syntax, at the same offsets. */
export function maskQuoted(line: string, mark = '_'): string {
  return line.replace(QUOTED, (text) => mark.repeat(text.length));
}

/** The text that a quoted word stands for. */
export function unquoteWord(word: string): string {
  return word.replace(
    QUOTED,
    (_all, single, double, escaped) => single ?? escaped ?? double.replace(/\\(["\\$`])/g, '$1'),
  );
}

function tokens(line: string): ReturnType<typeof parse> {
  const withoutNoise = line.replace(/\\\r?\n/g, ' ').replace(/\d?>\s*\/dev\/null|\d>&\d/g, '');
  return withoutNoise.split(/\r?\n/).flatMap((part) => {
    try {
      return [...parse(part, (name) => `$${name}`), { op: ';' } as const];
    } catch {
      // Syntax beyond the parser, such as a nested substitution. Plain words still name the files.
      return [...part.trim().split(/\s+/), { op: ';' } as const];
    }
  });
}

function withoutLaunchers(words: string[]): string[] {
  const launcher = LAUNCHER.exec(`${words.map((word) => word.replace(/\s/g, '_')).join(' ')} `)?.[0];
  return launcher ? withoutLaunchers(words.slice(launcher.split(' ').length - 1)) : words;
}
