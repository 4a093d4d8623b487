import type { SharedFile } from './shared-file.ts';

interface TestItem {
  /** `mod tests`, `fn adds`: what pairs it with its counterpart in the other version. */
  key: string;
  start: number;
  end: number;
}

const LITERAL = /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\.[^']*)'/g;
const ATTRIBUTES = /(?:#\[(?:[^[\]]|\[[^[\]]*\])*\]\s*)+/g;
const MARKS_TEST = /#\[(cfg\((all\((.*,\s*)?)?test\b|(\w+::)?(test|rstest|test_case)\b)/;

/** Rust keeps unit tests in the file that they test: its test modules and test functions are the originals. */
export const rustSource: SharedFile = {
  pattern: /\.rs$/,
  graft(current, original, roles) {
    if (!roles.includes('test')) return current;
    const waiting = testItems(original);
    let text = '';
    let done = 0;
    for (const { key, start, end } of testItems(current)) {
      const at = waiting.findIndex((item) => item.key === key);
      const [twin] = at < 0 ? [] : waiting.splice(at, 1);
      text += current.slice(done, start) + (twin ? original.slice(twin.start, twin.end) : '');
      done = end;
    }
    return text + current.slice(done) + waiting.map(({ start, end }) => `\n${original.slice(start, end)}\n`).join('');
  },
};

function testItems(source: string): TestItem[] {
  // With comments and literals blanked, every bracket that is left is a real one.
  const code = source.replace(LITERAL, (literal) => ' '.repeat(literal.length));
  const items: TestItem[] = [];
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
