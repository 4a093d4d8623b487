import { posix } from 'node:path';
import type { ReadFile } from './recipes.ts';
import { shellSteps } from './shell-steps.ts';

const RUNS_EACH = /\bfor (\w+) in ([^;\n]+)[;\n][\s\S]{0,300}?\b(?:node|python[\d.]*|(?:ba)?sh|ruby|perl) "?\$\{?\1\b/g;
const COMPARES_LITERAL = /\b(?:echo|printf) [^|;&\n$`]*\|\s*(?:diff|cmp)\b|<\((?:echo|printf) [^|$`)]*\)/;
const SOURCED = /(?:^|[\s;&])(?:\.|source) .{0,200}?([\w-]+\.(?:ba|z)?sh)\b/gm;
const REPORTS_RESULTS = /\b(FAIL|PASS)(ED)?\b|\bnot ok\b|\bassert\w* *\(\)/;

/** The tests in shell text that no runner is told of: scripts that it runs one by one, and files of expected output. */
export function testsInShell(text: string): string[] {
  const globs = [...text.matchAll(RUNS_EACH)].flatMap(([, , list = '']) => list.trim().split(/\s+/));
  const expected = shellSteps(text).flatMap(({ words: [program = '', ...args] }) => {
    // A file that is compared with text in the command itself is the work.
    if (!/^(diff|cmp)$/.test(program) || COMPARES_LITERAL.test(text)) return [];
    const isOutput = (word: string) => word.includes('$') || text.includes(`> ${word}`) || text.includes(`>${word}`);
    const files = args.filter((word) => !word.startsWith('-') && !isOutput(word));
    // Of two files that are both kept, either may be the work.
    return files.length === 1 ? files : [];
  });
  return [...globs.filter((glob) => /^[\w.-]+[/_]/.test(glob)), ...expected];
}

/** The names of the files that shell text sources. */
export function sourcedBy(text: string): string[] {
  return [...text.matchAll(SOURCED)].map(([, name = '']) => name);
}

/** A suite sources both the code and its own helpers. The helpers are those that report results. */
export async function sourcedHelpers(script: string, text: string, read: ReadFile): Promise<string[]> {
  const paths = sourcedBy(text).map((name) => posix.join(posix.dirname(script), name));
  const texts = await Promise.all(paths.map(read));
  return paths.filter((_, at) => REPORTS_RESULTS.test(texts[at] ?? ''));
}
