import { Lexer, type Token, type Tokens } from 'marked';
import type { List, ListItem, Refuse } from './item.ts';

/** Whatever starts a line and looks like a box, however it was typed. `[x](url)` and `[x]: url` are links. */
const BOX =
  /^((?:[ \t\u00A0\p{Cf}>#|*+•–—-]|\p{Cc}\[[\d;]+m|\d{1,9}[.)]){0,80})(?:\[((?:[^\S\r\n]*)|(?: ?[^\s\d\p{L}[\]] ?| ?[xXoO] ?)(?!\][([:]))\]|[☐□⬜])(?=[^\S\r\n]*\S)/gmu;
const PLACE = /\uE000(\d+)\uE001/g;
const COMMENT = /<!--[\s\S]*?-->/g;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] (?=.*\w)|\d{1,9}[.)] )){51}/m;

/** The tasks of a Markdown document. A task waits for those nested under it. */
export function parseTasks(source: string, refuse: Refuse): List {
  const tooDeep = TOO_DEEP.exec(source);
  if (tooDeep) refuse(tooDeep.index, 'this line is nested more than 50 deep.');
  // The lexer knows which boxes are tasks and which sit in a fence or a comment, but keeps no positions. So each box
  // that might be one carries its offset through it, between two characters from the private use area.
  const boxes = new Map<number, { inside?: string; typed: string }>();
  const marked = source.replace(BOX, (box, lead: string, inside: string | undefined, at: number) => {
    boxes.set(at + lead.length + 1, { inside, typed: box.trim() });
    return `${lead}[${isTicked(inside) ? 'x' : ' '}] \uE000${at + lead.length + 1}\uE001 `;
  });
  const passOver = (text: string) => {
    for (const [, offset] of text.matchAll(PLACE)) boxes.delete(Number(offset));
  };
  const items: ListItem[] = [];
  const titles = new Map<string, number>();

  const visit = (tokens: Token[]): ListItem[] =>
    tokens.flatMap((token) => {
      if (token.type === 'code') passOver(token.raw);
      if (token.type === 'blockquote') return visit(token.tokens ?? []);
      return token.type === 'list' ? (token as Tokens.List).items.flatMap(visitEntry) : [];
    });
  const visitEntry = (entry: Tokens.ListItem): ListItem[] => {
    const nested = visit(entry.tokens);
    const start = Number(entry.task && entry.raw.matchAll(PLACE).next().value?.[1]);
    const inside = boxes.get(start)?.inside;
    // Tools disagree on whether `[~]` and `[-]` are begun or given up.
    if (inside === undefined || !(isTicked(inside) || inside.trim() === '')) return nested;
    boxes.delete(start);
    const text = ownText(entry);
    const title = (text.split('\n')[0] ?? '').replace(/\(?(`{1,3}) ?check:.+?\1\)?/gi, '').trim() || text;
    const nth = (titles.get(title) ?? 0) + 1;
    titles.set(title, nth);
    const item = {
      // The title survives a person's adding or moving tasks, which a position would not.
      id: nth > 1 ? `${title} (${nth})` : title,
      title,
      text,
      ticked: entry.checked === true,
      dependsOn: nested.map(({ id }) => id),
      tick: { start, end: start + inside.length, text: 'x' },
    };
    items.push(item);
    return [item];
  };

  visit(new Lexer().blockTokens(marked.replace(/\r\n?/g, '\n')));
  for (const [comment] of marked.matchAll(COMMENT)) passOver(comment);
  for (const [offset, { inside, typed }] of boxes) {
    const advice = 'Write "- [ ] " for what is to do and "- [x] " for what is done, as an item of a list.';
    if (!isTicked(inside)) refuse(offset - 1, `"${typed}" looks like an open task, but is not read as one. ${advice}`);
  }
  if (items.length === 0)
    refuse(0, 'there is no task in it. Write each as "- [ ] what to do", outside any code fence.');
  return { items };
}

function isTicked(inside = ''): boolean {
  return inside.trim().toLowerCase() === 'x';
}

/** An entry's own lines, with its plain bullets but without the tasks nested in it. */
function ownText(entry: Tokens.ListItem): string {
  return entry.tokens
    .filter((token) => token.type !== 'checkbox')
    .flatMap((token) => (token.type === 'list' ? (token as Tokens.List).items.filter(({ task }) => !task) : [token]))
    .map(({ raw }) => raw.trimEnd())
    .join('\n')
    .replace(/^\[[ xX]\] +/, '')
    .replace(/\uE000\d+\uE001[^\S\n]*/g, '')
    .trim();
}
