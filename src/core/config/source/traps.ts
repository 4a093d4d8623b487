import {
  type Alias,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  type Node,
  visit,
  type YAMLMap,
} from 'yaml';
import { MOST_PROBLEMS, type UnplacedProblem } from '../problem.ts';
import { code } from '../values/mistake.ts';
import { quoteLine } from './edits.ts';
import { keyName, type LoopSource, lineAround, rangeOfNode } from './locate.ts';

export const MOST_ALIASES = 100;

/** Valid YAML that would mean something other than what it seems to say. */
export function findTraps(source: LoopSource): UnplacedProblem[] {
  const remarks: UnplacedProblem[] = [];
  const anchors = new Map<string, Node>();
  let aliases = 0;

  visit(source.document, (role, node, ancestors) => {
    if (!isNode(node)) return undefined;
    const complain = (message: string) => remarks.push({ ...rangeOfNode(source, node), message });
    if (role === 'key' && isCollection(node)) complain('YAML reads this as a key. If it is text, put it in quotes.');
    if (node.anchor) anchors.set(node.anchor, node);
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) remarks.push(strayStar(source, node));
      else if (ancestors.includes(target)) complain('This alias is inside what it names.');
      else if (++aliases === MOST_ALIASES + 1) complain(`A loop file has at most ${MOST_ALIASES} aliases.`);
    }
    const inDone = ancestors.some((ancestor) => isPair(ancestor) && keyName(ancestor.key) === 'done');
    remarks.push(...droppedTag(source, node), ...(inDone ? swallowedItem(source, node) : []));
    if (isMap(node)) remarks.push(...repeatedKeys(source, node).slice(0, MOST_PROBLEMS));
    return remarks.length >= MOST_PROBLEMS ? visit.BREAK : undefined;
  });
  return remarks;
}

function strayStar(source: LoopSource, alias: Alias): UnplacedProblem {
  const span = rangeOfNode(source, alias);
  const message = 'YAML reads a leading `*` as an alias. Put the value in quotes.';
  return { ...span, message, fix: quoteLine(source.text, span.start) };
}

/** `run: ! grep TODO src` would lose its `!`, and hold exactly when it should not. */
function droppedTag(source: LoopSource, node: Node): UnplacedProblem[] {
  if (!node.tag || node.tag.endsWith(':str')) return [];
  const value = rangeOfNode(source, node);
  const start = Math.max(source.text.lastIndexOf(node.tag.startsWith('!') ? '!' : '!!', value.start), 0);
  const message = 'YAML drops a leading `!`. Put the value in quotes.';
  return [{ start, end: value.end, message, fix: quoteLine(source.text, start) }];
}

/** An item that is indented too far becomes more arguments to the command above it, and is never checked. */
function swallowedItem(source: LoopSource, node: Node): UnplacedProblem[] {
  if (!isScalar(node) || node.type !== 'PLAIN') return [];
  const { start, end } = rangeOfNode(source, node);
  const dash = /\n *(?=- )/.exec(source.text.slice(start, end));
  if (!dash) return [];
  const at = start + dash.index + dash[0].length;
  const message = 'YAML joins this line to the one above. Line its `-` up with the others.';
  return [{ start: at, end: lineAround(source.text, at).end, message }];
}

function repeatedKeys(source: LoopSource, { items }: YAMLMap): UnplacedProblem[] {
  const seen = new Set<string>();
  return items.flatMap(({ key }) => {
    const name = keyName(key);
    const isRepeated = seen.has(name);
    seen.add(name);
    const message = `${code(name)} is given twice. Keep one, or start a new list item with \`-\`.`;
    return isRepeated ? [{ ...rangeOfNode(source, isNode(key) ? key : undefined), message }] : [];
  });
}
