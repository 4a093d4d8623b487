const PART = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^()]*\)|[<>]&|&>|[^;|&\n])+/gs;

/** Agents judge each part of `a && b | c` by itself, so a rule for the whole line would never match. Quoting is kept. */
export function simpleCommands(allow: string[]): string[] {
  const parts = allow.flatMap((line) => line.match(PART) ?? []).map((part) => part.trim());
  return [...new Set(parts.filter(Boolean))];
}

/** `npm test`, from `CI=1 npm test`. */
export function withoutAssignments(command: string): string {
  return command.replace(/^(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)+/, '');
}
