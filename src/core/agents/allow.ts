import { spellingsOf } from './spellings.ts';

const PART = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^()]*\)|[<>]&|&>|[^;|&\n])+/gs;

/** Models wrap a test command in these out of habit. Claude Code and Copilot CLI allow them unasked. */
export const WRAPPERS = ['cd', 'head', 'tail'];

/** Agents judge each part of `a && b | c` by itself, so a rule for the whole line would never match. Quoting is kept. */
export function simpleCommands(allow: string[]): string[] {
  const parts = allow
    .flatMap((line) => line.match(PART) ?? [])
    .map((part) =>
      part
        .trim()
        .replace(/\s[12]?>&[12]$/, '')
        .trim(),
    );
  return [...new Set(parts.filter(Boolean))];
}

/** For an agent whose rules match the start of a command. */
export function allowedStarts(allow: string[]): string[] {
  return [...new Set(simpleCommands(allow).flatMap(spellingsOf))];
}

/** `npm test`, from `CI=1 npm test`. */
export function withoutAssignments(command: string): string {
  return command.replace(/^(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)+/, '');
}
