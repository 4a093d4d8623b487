import type { Token } from './highlight.ts';
import type { Row } from './parse.ts';

/** Where a line replaces one that is much like it, marks the words between what the two share at either end. */
export function markEdits(rows: Row[], tokens: Map<Row, Token[]>): Map<Row, Token[]> {
  const marked = new Map(tokens);
  const words = (row: Row) => (tokens.get(row) ?? []).flatMap(splitWords);
  let removed: Row[] = [];
  for (const row of rows) {
    if (row.kind === 'removed') removed.push(row);
    else if (row.kind !== 'added') removed = [];
    const old = row.kind === 'added' ? removed.shift() : undefined;
    if (!old) continue;

    const [before, after] = [words(old), words(row)];
    const head = sharedStart(before, after);
    const tail = sharedStart(before.slice(head).reverse(), after.slice(head).reverse());
    if (2 * (head + tail) < Math.max(before.length, after.length)) continue;
    const mark = (line: Token[]) =>
      line.map((word, at) => ({ ...word, edited: at >= head && at < line.length - tail }));
    marked.set(old, mark(before)).set(row, mark(after));
  }
  return marked;
}

function splitWords({ text, scope }: Token): Token[] {
  return (text.match(/[\p{L}\p{M}\p{N}_]+|\s+|./gu) ?? []).map((word) => ({ text: word, scope }));
}

function sharedStart(a: Token[], b: Token[]): number {
  const differs = a.findIndex((word, at) => word.text !== b[at]?.text);
  return differs === -1 ? a.length : differs;
}
