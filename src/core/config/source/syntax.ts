import { type Document, isPair, isScalar, parseDocument, visit, type YAMLError } from 'yaml';
import type { UnplacedProblem } from '../problem.ts';
import { code } from '../values/mistake.ts';
import { quoteLine } from './edits.ts';
import { keyName, type LoopSource, lineAround } from './locate.ts';
import { findTraps, MOST_ALIASES } from './traps.ts';

/** Their values are data to compare with, so a number there is a number. */
const JSON_KEYS = ['equals', 'schema'];
/** A mapping, a list or a quotation that is only unfinished. The shell's `[ -f a ]` is none of them. */
const MEANT_AS_YAML = /^(?:\{|\[(?!\[? [-!"$])|["'][^"']*$)/;

export function readSource(text: string): LoopSource {
  // The library's own search for repeated keys takes quadratic time.
  const options = { schema: 'core', merge: true, prettyErrors: false, uniqueKeys: false, logLevel: 'error' } as const;
  return { text, document: parseDocument(text, options) };
}

/** The file's value, or what keeps it from having one. */
export function readValue(source: LoopSource): { value: unknown } | { remarks: UnplacedProblem[] } {
  // Later syntax errors mostly follow from the first.
  const [error] = source.document.errors;
  const remarks = error ? [pastedFence(source) ?? explain(source, error)] : findTraps(source);
  if (remarks.length > 0) return { remarks };
  try {
    return { value: withNumbersAsTyped(source.document).toJS({ maxAliasCount: MOST_ALIASES }) };
  } catch (fault) {
    const message = `The aliases in this file cannot be expanded (${(fault as Error).message}). Write the values out.`;
    return { remarks: [{ ...lineAround(source.text, Math.max(source.text.indexOf('*'), 0)), message }] };
  }
}

/** Text copied from a web page may have no-break spaces, which look like the real thing and cause other faults. */
export function explainNoBreakSpaces(text: string, remarks: UnplacedProblem[]): UnplacedProblem[] {
  const found = /^[ -]*(?:\w+:)?\u00a0/m.exec(text);
  if (!found) return remarks;
  const end = found.index + found[0].length;
  const fix = { title: 'Use ordinary spaces', start: 0, end: text.length, text: text.replaceAll('\u00a0', ' ') };
  return [{ start: end - 1, end, message: 'This is a no-break space, which YAML does not read as a space.', fix }];
}

function pastedFence({ text }: LoopSource): UnplacedProblem | undefined {
  const fences = /^```\w*[ \t]*(?:\r?\n|$)/gm;
  const start = text.search(fences);
  if (start === -1) return undefined;
  const fix = { title: 'Remove the fence', start: 0, end: text.length, text: text.replace(fences, '') };
  return { ...lineAround(text, start), message: "This line is Markdown's code fence, and no part of the loop.", fix };
}

function explain({ text }: LoopSource, { code: kind, message, pos: [start, end] }: YAMLError): UnplacedProblem {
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
    return {
      ...fix,
      message: `YAML reads punctuation in this value as its own. Put it in quotes: ${code(fix.text)}`,
      fix,
    };
  }
  return { ...span, message: `This is not valid YAML: ${message.replace(/\p{Cc}+/gu, ' ').slice(0, 200)}.` };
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
