import type { SharedFile } from './shared-file.ts';
import { graftSpans, type TestSpan } from './shared-file.ts';

/** From the first prompt to the blank line, or to the quotes that end the docstring. */
const EXAMPLE = /^[ \t]*>>> (?:(?!"""|'''|\r?\n[ \t]*(?:\r?\n|"""|'''))[\s\S])*/gm;
const DEFINITION = /^[ \t]*(?:async )?(?:def|class) \w+/gm;

/** The examples in a Python file's docstrings are tests. */
export const doctests: SharedFile = {
  pattern: /\.py$/,
  graft(current, original, roles) {
    if (!roles.includes('test') || !`${current}${original}`.includes('>>> ')) return current;
    return graftSpans(current, original, examples, (text, nth) => `def _example_${nth}():\n    """\n${text}\n    """`);
  },
};

/** And so are those in a document. */
export const documentedExamples: SharedFile = {
  pattern: /\.(md|rst)$/,
  graft: (current, original, roles) =>
    roles.includes('test') ? graftSpans(current, original, examples, (text) => `\n${text}`) : current,
};

const OPENING = /^if ?\(import\.meta\.vitest\) ?\{/gm;

/** Vitest's tests can sit in the file that they test, in a block that ends at the next brace in the margin. */
export const inSourceTests: SharedFile = {
  pattern: /\.[cm]?[jt]sx?$/,
  graft: (current, original, roles) =>
    roles.includes('test') ? graftSpans(current, original, blocks, (block) => block) : current,
};

function examples(source: string): TestSpan[] {
  const definitions = [...source.matchAll(DEFINITION)];
  return [...source.matchAll(EXAMPLE)].map(({ 0: example, index: start }) => ({
    key: definitions.findLast(({ index }) => index < start)?.[0].trim() ?? '',
    start,
    end: start + example.length,
  }));
}

function blocks(source: string): TestSpan[] {
  const spans: TestSpan[] = [];
  for (const { index: start } of source.matchAll(OPENING)) {
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    const brace = source.indexOf('\n}', start);
    spans.push({ key: '', start, end: brace < 0 ? source.length : brace + 2 });
  }
  return spans;
}
