import { posix } from 'node:path';
import type { ReadFile } from '../../project/commands/recipes.ts';
import type { SharedFile } from './shared-file.ts';
import { graftSpans, type TestSpan } from './shared-file.ts';

const LITERAL = /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\.[^']*)'/g;
const ATTRIBUTES = /(?:#\[(?:[^[\]]|\[[^[\]]*\])*\]\s*)+/g;
const MARKS_TEST = /#\[(cfg\((all\((.*,\s*)?)?test\b|(\w+::)?(test|rstest|test_case)\b)/;
const DOC_EXAMPLE = /^[ \t]*\/\/[/!] *```.*\n(?:[ \t]*\/\/[/!](?! *```).*\n)*[ \t]*\/\/[/!] *```.*\n/gm;
const MODULE = /^(?:pub(?:\(\w+\))? )?mod (\w+);/gm;

/** Rust keeps tests in the file that they test: its test modules, test functions and doc examples are the originals. */
export const rustSource: SharedFile = {
  pattern: /\.rs$/,
  graft(current, original, roles) {
    if (!roles.includes('test')) return current;
    const withItems = graftSpans(current, original, testItems, (item) => item);
    const asItem = (example: string, nth: number) => `${example.replaceAll('//!', '///')}pub mod example_${nth} {}`;
    return graftSpans(withItems, original, docExamples, asItem);
  },
};

export function hasRustTests(source: string): boolean {
  return testItems(source).length + docExamples(source).length > 0;
}

/** Whether a file is compiled for tests alone, by its own word or by that of the module that declares it. */
export async function isTestModule(path: string, source: string, read: ReadFile): Promise<boolean> {
  if (/^#!\[cfg\(test\)\]/m.test(source)) return true;
  const { dir, name } = posix.parse(path.replace(/\/mod\.rs$/, ''));
  const parents = [`${dir}.rs`, ...['lib.rs', 'main.rs', 'mod.rs'].map((file) => posix.join(dir, file))];
  for (const parent of await Promise.all(parents.map(read))) {
    const items = testItems(parent ?? '');
    if (items.some(({ key, end }) => key === `mod ${name}` && parent?.[end - 1] === ';')) return true;
  }
  return false;
}

/** A module that is no longer declared takes its tests with it, so `current` gets back the declarations of such modules. */
export async function withTestedModules(
  path: string,
  current: string,
  original: string,
  readOriginal: ReadFile,
): Promise<string> {
  const kept = new Set([...current.matchAll(MODULE)].map(([, name]) => name));
  const { dir, name: stem } = posix.parse(path);
  const folder = /^(lib|main|mod)$/.test(stem) ? dir : posix.join(dir, stem);
  let text = current;
  for (const [declaration, name] of original.matchAll(MODULE)) {
    if (kept.has(name)) continue;
    const file = posix.join(folder, name ?? '');
    const source = (await readOriginal(`${file}.rs`)) ?? (await readOriginal(`${file}/mod.rs`)) ?? '';
    if (hasRustTests(source)) text += `\n${declaration}\n`;
  }
  return text;
}

function docExamples(source: string): TestSpan[] {
  return [...source.matchAll(DOC_EXAMPLE)].map(({ 0: example, index: start }) => {
    const end = start + example.length;
    const owner = /^[^/\n]*\b((?:fn|struct|enum|trait|mod|type|macro_rules!) \w+)/m.exec(source.slice(end, end + 5000));
    return { key: example.includes('//!') ? 'file' : (owner?.[1] ?? ''), start, end };
  });
}

function testItems(source: string): TestSpan[] {
  // With comments and literals blanked, every bracket that is left is a real one.
  const code = source.replace(LITERAL, (literal) => ' '.repeat(literal.length));
  const items: TestSpan[] = [];
  for (const { 0: attributes, index: start } of code.matchAll(ATTRIBUTES)) {
    if (start < (items.at(-1)?.end ?? 0) || !MARKS_TEST.test(attributes)) continue;
    const end = endOfItem(code, start + attributes.length);
    const head = code.slice(start + attributes.length, end);
    items.push({ key: /\b(mod|fn|struct|enum|const|static)\s+\w+/.exec(head)?.[0] ?? head, start, end });
  }
  return items;
}

function endOfItem(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    const character = code.charAt(at);
    if ('{(['.includes(character)) depth++;
    else if ('})]'.includes(character)) depth--;
    if (depth < 0) return at;
    if (depth === 0 && (character === ';' || (character === '}' && code[at + 1] !== ';'))) return at + 1;
  }
  return code.length;
}
