import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { markEdits } from '../../../src/webview/diff/edits.ts';
import { highlightRows } from '../../../src/webview/diff/highlight.ts';

const KINDS = { '+': 'added', '-': 'removed', ' ': 'context' };

function tokensOf(lines, path = 'a.js') {
  const rows = lines.map((line) => ({ kind: KINDS[line[0]], text: line.slice(1) }));
  const tokens = markEdits(rows, highlightRows(rows, path));
  return rows.map((row) => tokens.get(row));
}

const textOf = (tokens) => tokens.map(({ text }) => text).join('');

test('colouring never changes the text', async () => {
  const piece = fc.constantFrom(
    '<span class="x">',
    '</span>',
    '&amp;',
    '&#x27;',
    '"',
    "'",
    '`',
    '/*',
    '*/',
    ' * ',
    'if',
    '😀',
  );
  const line = fc
    .tuple(fc.constantFrom('+', '-', ' '), fc.array(piece))
    .map(([sign, pieces]) => sign + pieces.join(''));
  const path = fc.constantFrom('a.ts', 'a.py', 'a.html', 'a.rs', 'a.yml', 'Makefile', 'a.constructor', 'a.__proto__');
  await fc.assert(
    fc.property(fc.array(line), path, (lines, path) => {
      expect(tokensOf(lines, path).map(textOf)).toEqual(lines.map((line) => line.slice(1)));
    }),
    { seed: 1 },
  );
});

test('a comment keeps its colour over lines, also when the hunk begins inside it', () => {
  const [inside, , code] = tokensOf(['  * if it returns', '  */', '+return 1;']);
  expect(inside.map(({ scope }) => scope)).toEqual(['hljs-comment']);
  expect(code[0]).toEqual({ text: 'return', scope: 'hljs-keyword' });
});

test('marks the word that changed, and nothing in a line that was rewritten', () => {
  const edited = (lines) => tokensOf(lines).map((tokens) => textOf(tokens.filter(({ edited }) => edited)));
  expect(edited(['-equal(total, 90);', '+equal(total, 100);'])).toEqual(['90', '100']);
  expect(edited(['-import { A, B } from x;', '+import { type A, type B } from x;'])).toEqual(['', 'type type ']);
  expect(edited(['-equal(total, 90);', '+return;'])).toEqual(['', '']);
});

test('escapes and reversing marks in source are shown, and a minified line is clipped', () => {
  const [hidden, long] = tokensOf(['+a\u001b[31m\u202eb', `+${'x'.repeat(1_000_000)}`]).map(textOf);
  expect(hidden).toBe('a␛[31m[U+202E]b');
  expect(long).toHaveLength(1000);
});
