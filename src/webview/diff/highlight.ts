import hljs from 'highlight.js/lib/core';
import bash from 'highlight.js/lib/languages/bash';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { clip } from '../../core/model/format.ts';
import { revealControls } from '../../core/model/readable.ts';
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

const LANGUAGES = {
  bash,
  cpp,
  csharp,
  css,
  go,
  ini,
  java,
  json,
  kotlin,
  php,
  python,
  ruby,
  rust,
  typescript,
  xml,
  yaml,
};

for (const [name, language] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, language);
hljs.registerAliases(['js', 'jsx', 'mjs', 'cjs'], { languageName: 'typescript' });
hljs.registerAliases('c', { languageName: 'cpp' });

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

/** `code` as the highlighter's markup, or `null` for a kind of file that it does not know. */
function markUp(code: string, path: string): string | null {
  const language = /\.(\w+)$/.exec(path)?.[1];
  return language && hljs.getLanguage(language) ? hljs.highlight(code, { language, ignoreIllegals: true }).value : null;
}
