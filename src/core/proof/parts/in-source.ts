import type { SharedFile } from './shared-file.ts';
import { graftSpans, type Span } from './spans.ts';

const OPENING = /^if ?\(import\.meta\.vitest\) ?\{/gm;

/** Vitest's tests can sit in the file that they test, in a block that ends at the next brace in the margin. */
export const inSourceTests: SharedFile = {
  pattern: /\.[cm]?[jt]sx?$/,
  graft: (current, original, roles) =>
    roles.includes('test') ? graftSpans(current, original, blocks, (block) => block) : current,
};

function blocks(source: string): Span[] {
  const spans: Span[] = [];
  for (const { index: start } of source.matchAll(OPENING)) {
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    const brace = source.indexOf('\n}', start);
    spans.push({ key: '', start, end: brace < 0 ? source.length : brace + 2 });
  }
  return spans;
}
