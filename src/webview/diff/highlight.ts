import { clip } from '../../core/model/format.ts';
import { revealControls } from '../../core/model/readable.ts';
import { markUp } from './languages.ts';
import type { Row } from './parse.ts';

export interface Token {
  text: string;
  scope?: string;
  /** Whether this is the part in which a line differs from the one that it replaces. */
  edited?: boolean;
}

/** A minified file is one enormous line, which no one reads and which would stall the highlighter. */
const LONGEST_LINE = 1000;
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'" };

/** The tokens of each row. Each side of each hunk is read as one text, so that a comment can span lines. */
export function highlightRows(rows: Row[], path: string): Map<Row, Token[]> {
  const hunks: Row[][] = [[]];
  for (const row of rows) {
    if (row.kind === 'hunk') hunks.push([]);
    else if (row.kind !== 'remark') hunks.at(-1)?.push(row);
  }
  const tokens = new Map<Row, Token[]>();
  for (const hunk of hunks) {
    for (const other of ['added', 'removed']) {
      const side = hunk.filter((row) => row.kind !== other);
      const lines = tokenize(side.map((row) => revealControls(clip(row.text, LONGEST_LINE))).join('\n'), path);
      for (const [index, row] of side.entries()) tokens.set(row, lines[index] ?? []);
    }
  }
  return tokens;
}

/** The highlighter's markup is read back into text, so that the page never has to be given HTML. */
function tokenize(code: string, path: string): Token[][] {
  // A hunk often begins in the middle of a block comment, whose words would otherwise be coloured as code.
  if (/^\s*\*(\s|\/|$)/.test(code)) return tokenize(`/*\n${code}`, path).slice(1);
  const markup = markUp(code, path);
  if (markup === null) return code.split('\n').map((text) => [{ text }]);
  const lines: Token[][] = [[]];
  const scopes: string[] = [];
  for (const [piece, scope] of markup.matchAll(/<span class="([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    if (scope !== undefined) scopes.push(scope);
    else if (piece === '</span>') scopes.pop();
    else if (piece === '\n') lines.push([]);
    else
      lines.at(-1)?.push({ text: piece.replace(/&[#\w]+;/g, (name) => ENTITIES[name] ?? name), scope: scopes.at(-1) });
  }
  return lines;
}
