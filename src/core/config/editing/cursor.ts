import { isMap, isNode, isPair, isScalar, isSeq, visit } from 'yaml';
import { ifPossible } from '../../model/if-possible.ts';
import type { TextRange } from '../problem.ts';
import { keyName, type LoopSource, lineAround, locateNode, type Path, rangeOfNode } from '../source/locate.ts';
import { readSource } from '../source/syntax.ts';

/** A scalar, and where it is among the file's keys. */
interface ScalarPosition extends TextRange {
  /** For a key, the path of the mapping that it is in. */
  path: Path;
  isKey: boolean;
  written: string;
  /** The other keys of that mapping. */
  siblings: string[];
  inFlow: boolean;
}

/** What is being typed. The span is the text that a completion replaces. */
export interface Cursor extends ScalarPosition {
  /** The file's value, as far as it can be read. */
  root: unknown;
  /** A new item of `done` starts here, and has no `-` yet. */
  needsDash: boolean;
  /** The key that is being typed already has its colon. */
  hasColon: boolean;
}

const MARK = 'cursor0here';

/** Half-typed YAML rarely parses, so the word at the cursor is swapped for one that does and is easy to find. */
export function cursorAt(text: string, offset: number): Cursor | undefined {
  const line = lineAround(text, offset);
  const before = text.slice(line.start, offset);
  if (before.length > 1000 || /(?:^|\s)#/.test(before)) return undefined;

  const [lead = '', key] = /^\s*(?:- +)?(\w+: +)?/.exec(before) ?? [];
  const inFlow = /^[[{]/.test(before.slice(lead.length));
  const start = line.start + (inFlow ? (/^.*(?:[[{,]|: ) */.exec(before)?.[0].length ?? 0) : lead.length);
  const end = offset + (/^\w*/.exec(text.slice(offset, line.end))?.[0].length ?? 0);
  const startsKey = !inFlow && !key;
  const hasColon = text[end] === ':';

  const attempt = (dash: string) => {
    const source = readSource(
      text.slice(0, start) + dash + MARK + (startsKey && !hasColon ? ': ' : '') + text.slice(end),
    );
    const spot = scalarAt(source, start + dash.length + 1);
    const faults = source.document.errors.length;
    return spot?.written === MARK ? { spot, source, faults, needsDash: dash !== '' } : undefined;
  };
  const plain = attempt('');
  const listed = startsKey && !lead.includes('-') && !hasColon ? attempt('- ') : undefined;
  const startsItem = listed?.spot.path[0] === 'done' && listed.spot.path.length === 2;
  const found = startsItem && listed.faults <= (plain?.faults ?? Infinity) ? listed : plain;
  if (!found) return undefined;
  const { spot, source, needsDash } = found;
  return { ...spot, start, end, written: text.slice(start, offset), root: roughValue(source), needsDash, hasColon };
}

export function scalarAt({ document }: LoopSource, offset: number): ScalarPosition | undefined {
  let spot: ScalarPosition | undefined;
  visit(document, (role, node, ancestors) => {
    const [start = -1, end = -1] = (isScalar(node) && node.range) || [];
    if (offset < start || offset > end) return undefined;
    const isKey = role === 'key';
    const chain = [...ancestors, node];
    const steps = chain.flatMap((step, depth): PropertyKey[] => {
      if (isPair(step)) return [keyName(step.key)];
      return isSeq(step) ? [step.items.indexOf(chain[depth + 1])] : [];
    });
    const parent = ancestors.findLast((ancestor) => isMap(ancestor) || isSeq(ancestor));
    const others = isMap(parent) ? parent.items.filter((pair) => pair.key !== node) : [];
    const siblings = others.map((pair) => keyName(pair.key));
    const path = isKey ? steps.slice(0, -1) : steps;
    spot = { start, end, path, isKey, written: keyName(node), siblings, inFlow: Boolean(parent?.flow) };
    return visit.BREAK;
  });
  return spot;
}

export function roughValue({ document }: LoopSource): unknown {
  return ifPossible(() => document.toJS());
}

/** Where each item of `done` starts, whether or not the file is valid. */
export function conditionOffsets(text: string): number[] {
  const source = readSource(text);
  const { value, exists } = locateNode(source, ['done']);
  const items = isSeq(value) ? value.items : [value];
  return exists ? items.filter(isNode).map((item) => rangeOfNode(source, item).start) : [];
}
