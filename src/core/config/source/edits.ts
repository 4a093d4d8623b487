import { isMap, isSeq } from 'yaml';
import type { Fix } from '../problem.ts';
import { type LoopSource, lineAround, locateNode, type Path, quoted, rangeOfNode, yamlText } from './locate.ts';

// Each of these changes only the text that it must, in block and flow style alike, so comments and layout survive.

export function replaceValue(source: LoopSource, path: Path, title: string, value: string): Fix {
  return {
    ...rangeOfNode(source, locateNode(source, path).value),
    title,
    text: /^\d+$/.test(value) ? value : yamlText(value),
  };
}

/** `entry` is `key: value`, already YAML. */
export function addKey(source: LoopSource, path: Path, title: string, entry: string): Fix | undefined {
  const { value } = locateNode(source, path);
  if (!isMap(value)) return undefined;
  const last = value.items.at(-1);
  const { end } = rangeOfNode(source, (last?.value ?? last?.key) as typeof value);
  if (value.flow) return { title, start: end, end, text: `, ${entry}` };
  const lineEnd = lineAround(source.text, end).end;
  return { title, start: lineEnd, end: lineEnd, text: newLineAt(source, rangeOfNode(source, value).start) + entry };
}

/** Puts `entry`, which is `kind: value`, before the loop's other conditions. */
export function addCondition(source: LoopSource, title: string, entry: string): Fix | undefined {
  const { value } = locateNode(source, ['done']);
  const { start, end } = rangeOfNode(source, value);
  if (isSeq(value) && value.flow) return { title, start: start + 1, end: start + 1, text: `{ ${entry} }, ` };
  const next = newLineAt(source, start);
  if (isSeq(value)) return { title, start, end: start, text: `- ${entry}${next}` };
  const only = source.text.slice(start, end);
  if (isMap(value) && value.flow) return { title, start, end, text: `[{ ${entry} }, ${only}]` };
  return { title, start, end, text: `- ${entry}${next}- ${only.replaceAll('\n', '\n  ')}` };
}

export function replaceCondition(source: LoopSource, index: number, title: string, entry: string): Fix {
  const { value } = locateNode(source, ['done', index]);
  return { ...rangeOfNode(source, value), title, text: isMap(value) && !value.flow ? entry : `{ ${entry} }` };
}

/** Removes an item of a list, or the whole key if it is the only one. */
export function removeItem(source: LoopSource, key: string, index: number, title: string): Fix {
  const place = locateNode(source, [key]);
  const items = isSeq(place.value)
    ? place.value.items.map((item) => rangeOfNode(source, item as typeof place.value))
    : [];
  const [before, item, after] = [items[index - 1], items[index], items[index + 1]];
  if (item && before) return { title, start: before.end, end: item.end, text: '' };
  if (item && after) return { title, start: item.start, end: after.start, text: '' };
  return { title, start: rangeOfNode(source, place.key).start, end: rangeOfNode(source, place.value).end, text: '' };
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

/** A line break in the file's own style, and spaces up to the column of `offset`. */
function newLineAt({ text }: LoopSource, offset: number): string {
  const before = text.slice(lineAround(text, offset).start, offset).replace('\uFEFF', '');
  return (text.includes('\r\n') ? '\r\n' : '\n') + ' '.repeat(before.length);
}
