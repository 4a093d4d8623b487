import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, stringify } from 'yaml';
import type { TextRange } from '../problem.ts';

export type Path = readonly PropertyKey[];

/** A loop file's text, and the YAML in it. */
export interface LoopSource {
  text: string;
  document: Document.Parsed;
}

export interface LocatedNode {
  key: Node | undefined;
  value: Node | undefined;
  /** Whether the path was followed to its end. If not, this is the last place on it that exists. */
  exists: boolean;
}

export function locateNode({ document }: LoopSource, path: Path): LocatedNode {
  let place: LocatedNode = { key: undefined, value: document.contents ?? undefined, exists: true };
  for (const step of path) {
    const parent = isAlias(place.value) ? place.value.resolve(document) : place.value;
    // One item may stand for a list of one.
    if (step === 0 && !isSeq(parent)) continue;
    const pair = isMap(parent) ? parent.items.find(({ key }) => keyName(key) === step) : undefined;
    const item = isSeq(parent) && typeof step === 'number' ? parent.items[step] : undefined;
    if (!pair && !item) return { ...place, exists: false };
    place = { key: asNode(pair?.key), value: asNode(pair ? pair.value : item), exists: true };
  }
  return place;
}

/** The same place in the file's value. */
export function valueAtPath(root: unknown, path: Path): unknown {
  return path.reduce((value, step) => (step === 0 && !Array.isArray(value) ? value : Object(value)[step]), root);
}

/** Where a node is, without the line breaks that end a block. */
export function rangeOfNode({ text }: LoopSource, node: Node | undefined): TextRange {
  const [start = 0, end = 0] = node?.range ?? [];
  return { start, end: start + text.slice(start, end).trimEnd().length };
}

/** What to underline for a key: itself, or the first line of a list item, which has none. */
export function headOf(source: LoopSource, { key, value }: LocatedNode): TextRange {
  const { start, end } = rangeOfNode(source, key ?? value);
  return { start, end: Math.min(end, lineAround(source.text, start).end) };
}

export function lineAround(text: string, offset: number): TextRange {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const next = text.indexOf('\n', offset);
  const end = next === -1 ? text.length : next;
  return { start, end: end > start && text[end - 1] === '\r' ? end - 1 : end };
}

export function keyName(key: unknown): string {
  return isScalar(key) ? (key.source ?? '') : '';
}

/** Text as a YAML value on one line, quoted if it has to be, in a block or between braces alike. */
export function yamlText(text: string): string {
  const plain = !/[,[\]{}\n]/.test(text) && stringify(text, { lineWidth: 0 }) === `${text}\n`;
  return plain ? text : quoted(text);
}

export function quoted(text: string): string {
  return /["\\]/.test(text) && !/\p{Cc}/u.test(text) ? `'${text.replaceAll("'", "''")}'` : JSON.stringify(text);
}

function asNode(value: unknown): Node | undefined {
  return isNode(value) ? value : undefined;
}
