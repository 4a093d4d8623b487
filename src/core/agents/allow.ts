const PART = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^()]*\)|[<>]&|&>|[^;|&\n])+/gs;

/** Agents judge each part of `a && b | c` by itself, so a rule for the whole line would never match. Quoting is kept. */
export function simpleCommands(allow: string[]): string[] {
  const parts = allow.flatMap((line) => line.match(PART) ?? []).map((part) => part.trim());
  return [...new Set(parts.filter(Boolean))];
}
