import { type Document, isAlias, isPair, isScalar, type Node, parseDocument, visit, type YAMLError } from 'yaml';
import type { Fix, Remark, Span } from '../problem.ts';
import { code } from '../values/mistake.ts';
import { keyName, lineAround, quoted, type Source, spanOf } from './locate.ts';

const MOST_ALIASES = 100;
/** Their values are data to compare with, so a number there is a number. */
const JSON_KEYS = ['equals', 'schema'];
/** A mapping, a list or a quotation that is only unfinished. The shell's `[ -f a ]` is none of them. */
const MEANT_AS_YAML = /^(?:\{|\[(?!\[? [-!"$])|["'][^"']*$)/;

export function readSource(text: string): Source {
  // The library's own search for repeated keys takes quadratic time.
  const options = { merge: true, prettyErrors: false, uniqueKeys: false, logLevel: 'error' } as const;
  return { text, document: parseDocument(text, options) };
}

/** The file's value, or what keeps it from having one. */
export function readValue(source: Source): { value: unknown } | { remarks: Remark[] } {
  // Later syntax errors mostly follow from the first.
  const [error] = source.document.errors;
  const remarks = error ? [explain(source, error)] : findTraps(source);
  if (remarks.length > 0) return { remarks };
  try {
    return { value: withNumbersAsTyped(source.document).toJS({ maxAliasCount: MOST_ALIASES }) };
  } catch (fault) {
    const message = `The aliases in this file cannot be expanded (${(fault as Error).message}). Write the values out.`;
    return { remarks: [{ ...lineAround(source.text, Math.max(source.text.indexOf('*'), 0)), message }] };
  }
}

/** Quotes the value on the line at `offset`, if it is a plain `key: value` or `- value` line. */
export function quoteLine(text: string, offset: number): Fix | undefined {
  const line = lineAround(text, offset);
  const written = text.slice(line.start, line.end).trimEnd();
  const lead = /^\s*(?:- +)?(?:\w+: +)?/.exec(written)?.[0] ?? '';
  const value = written.slice(lead.length);
  if (lead.trim() === '' || value === '' || offset < line.start + lead.length) return undefined;
  const start = line.start + lead.length;
  return { title: 'Put it in quotes', start, end: start + value.length, text: quoted(value) };
}

function explain({ text }: Source, { code: kind, message, pos: [start, end] }: YAMLError): Remark {
  const line = lineAround(text, start);
  const span = { start, end: Math.max(Math.min(end, line.end), start) };
  if (kind === 'TAB_AS_INDENT' || /^ *\t/.test(text.slice(line.start, line.end))) {
    const spaced = text.replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  '));
    const fix = { title: 'Indent with spaces', start: 0, end: text.length, text: spaced };
    return { ...span, message: 'YAML is indented with spaces, not tabs.', fix };
  }
  if (kind === 'MULTIPLE_DOCS')
    return { ...span, message: 'A file holds one loop. Move this one to a file of its own.' };
  const fix = quoteLine(text, start);
  const cures =
    fix && readSource(text.slice(0, fix.start) + fix.text + text.slice(fix.end)).document.errors.length === 0;
  if (cures && !MEANT_AS_YAML.test(text.slice(fix.start, fix.end))) {
    return { ...fix, message: `YAML reads punctuation in this value as its own. Put it in quotes: ${fix.text}`, fix };
  }
  return { ...span, message: `This is not valid YAML: ${message.replace(/\p{Cc}+/gu, ' ').slice(0, 200)}.` };
}

/** Valid YAML that would mean something other than what it seems to say. */
function findTraps(source: Source): Remark[] {
  const { text, document } = source;
  const remarks: Remark[] = [];
  const anchors = new Map<string, Node>();
  let aliases = 0;
  const needsQuotes = (span: Span, message: string) =>
    remarks.push({ ...span, message, fix: quoteLine(text, span.start) });

  visit(document, (_, node, ancestors) => {
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      const span = spanOf(source, node);
      if (!target) needsQuotes(span, 'YAML reads a leading `*` as an alias. Put the value in quotes.');
      else if (ancestors.includes(target)) remarks.push({ ...span, message: 'This alias is inside what it names.' });
      else if (++aliases === MOST_ALIASES + 1) {
        remarks.push({ ...span, message: `A loop file has at most ${MOST_ALIASES} aliases.` });
      }
    } else if (!isPair(node) && node) {
      const { anchor, tag } = node as Node;
      if (anchor) anchors.set(anchor, node as Node);
      // `run: ! grep TODO src` would lose its `!`, and hold exactly when it should not.
      if (tag?.startsWith('!')) {
        const { start, end } = spanOf(source, node as Node);
        needsQuotes({ start: text.lastIndexOf('!', start), end }, 'YAML drops a leading `!`. Put the value in quotes.');
      }
    }
  });
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        const message = `${code(keyName(key))} is given twice. Keep one, or start a new list item with \`-\`.`;
        if (seen.has(keyName(key))) remarks.push({ ...spanOf(source, key as Node), message });
        seen.add(keyName(key));
      }
    },
  });
  return remarks;
}

/** `model: 4.10` and `PIN: 007` are text, and `turns: 0x10` is for the value's own parser to refuse. */
function withNumbersAsTyped(document: Document): Document {
  visit(document, (_, node) => {
    if (isPair(node) && JSON_KEYS.includes(keyName(node.key))) return visit.SKIP;
    if (isScalar(node) && typeof node.value === 'number' && String(node.value) !== node.source)
      node.value = node.source;
    return undefined;
  });
  return document;
}
