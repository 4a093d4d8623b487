import { diffArrays } from 'diff';
import type { Token } from './highlight.ts';
import type { Row } from './parse.ts';

/** Past this many differing words a line reads as rewritten, and comparing further would only cost time. */
const MOST_EDITS = 40;

/** Where a line replaces one that is much like it, marks the words in which the two differ. */
export function markEdits(rows: Row[], tokens: Map<Row, Token[]>): Map<Row, Token[]> {
  const marked = new Map(tokens);
  const words = (row: Row) => (tokens.get(row) ?? []).flatMap(splitWords);
  let removed: Row[] = [];
  for (const row of rows) {
    if (row.kind === 'removed') removed.push(row);
    else if (row.kind !== 'added') removed = [];
    const old = row.kind === 'added' ? removed.shift() : undefined;
    const sides = old && compare(words(old), words(row));
    if (sides) marked.set(old, sides.before).set(row, sides.after);
  }
  return marked;
}

function compare(before: Token[], after: Token[]): { before: Token[]; after: Token[] } | undefined {
  const texts = (line: Token[]) => line.map(({ text }) => text);
  const parts = diffArrays(texts(before), texts(after), { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const ink = (words: string[]) => words.join('').replace(/\s/g, '').length;
  const shared = ink(parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)));
  if (2 * shared < Math.min(ink(texts(before)), ink(texts(after)))) return undefined;

  const mark = (line: Token[], other: 'added' | 'removed') => {
    const edits = parts.flatMap((part) => (part[other] ? [] : part.value.map(() => part.added || part.removed)));
    return line.map((word, at) => ({ ...word, edited: edits[at] }));
  };
  return { before: mark(before, 'added'), after: mark(after, 'removed') };
}

function splitWords({ text, scope }: Token): Token[] {
  return (text.match(/[\p{L}\p{M}\p{N}_]+|\s+|./gu) ?? []).map((word) => ({ text: word, scope }));
}
