import { XMLParser, XMLValidator } from 'fast-xml-parser';

export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

type Node = Record<string, unknown>;

/** The root element, or whether the text is truncated or malformed. */
export function parseXml(text: string): Element | { problem: string } {
  // The parser accepts a file that breaks off, so the validator goes first.
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) {
    const root = /<([A-Za-z][\w:.-]*)/.exec(text)?.[1];
    if (!root || !text.includes(`</${root}>`)) return { problem: 'it is truncated: the XML breaks off before its end' };
    return { problem: `it is malformed XML: ${verdict.err.msg.slice(0, 200)} (line ${verdict.err.line})` };
  }
  try {
    const nodes: Node[] = new XMLParser({
      preserveOrder: true,
      ignoreAttributes: false,
      attributeNamePrefix: '',
      parseTagValue: false,
      removeNSPrefix: true,
      ignorePiTags: true,
      htmlEntities: true,
    }).parse(text);
    return toElements(nodes)[0] ?? { problem: 'it is malformed XML: it has no element' };
  } catch (error) {
    return { problem: `it is malformed XML: ${(error as Error).message.slice(0, 200)}` };
  }
}

function toElements(nodes: Node[]): Element[] {
  return nodes.flatMap((node) => {
    const name = Object.keys(node).find((key) => key !== ':@' && key !== '#text');
    if (!name) return [];
    const inside = node[name] as Node[];
    const attributes = (node[':@'] ?? {}) as Element['attributes'];
    return {
      name,
      attributes,
      children: toElements(inside),
      text: inside.map((child) => child['#text'] ?? '').join(''),
    };
  });
}
