import { Lexer, type Token, type Tokens } from 'marked';
import type { List, ListItem, Refuse } from './item.ts';

const BOX = /^((?:[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]+){1,20}\[)([ xX])\](?=[ \t]+\S)/gm;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] (?=.*\w)|\d{1,9}[.)] )){51}/m;

/** The tasks of a Markdown document. A task waits for those nested under it. */
export function parseTasks(source: string, refuse: Refuse): List {
  const tooDeep = TOO_DEEP.exec(source);
  if (tooDeep) refuse(tooDeep.index, 'this line is nested more than 50 deep.');
  // The lexer knows which boxes are tasks and which sit in a fence or a comment, but keeps no positions. So each box
  // that might be one carries its offset through it, between two characters from the private use area.
  const marked = source.replace(
    BOX,
    (box, lead: string, _mark, at: number) => `${box} \uE000${at + lead.length}\uE001`,
  );
  const items: ListItem[] = [];
  const titles = new Map<string, number>();

  const visit = (tokens: Token[]): ListItem[] =>
    tokens.flatMap((token) => {
      if (token.type === 'blockquote') return visit(token.tokens ?? []);
      return token.type === 'list' ? (token as Tokens.List).items.flatMap(visitEntry) : [];
    });
  const visitEntry = (entry: Tokens.ListItem): ListItem[] => {
    const nested = visit(entry.tokens);
    const offset = entry.task ? /\uE000(\d+)\uE001/.exec(entry.raw)?.[1] : undefined;
    if (offset === undefined) return nested;
    const start = Number(offset);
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
      tick: { start, end: start + 1, text: 'x' },
    };
    items.push(item);
    return [item];
  };

  visit(new Lexer().blockTokens(marked.replace(/\r\n?/g, '\n')));
  if (items.length === 0)
    refuse(0, 'there is no task in it. Write each as "- [ ] what to do", outside any code fence.');
  return { items };
}

/** An entry's own lines, with its plain bullets but without the tasks nested in it. */
function ownText(entry: Tokens.ListItem): string {
  return entry.tokens
    .filter((token) => token.type !== 'checkbox')
    .flatMap((token) => (token.type === 'list' ? (token as Tokens.List).items.filter(({ task }) => !task) : [token]))
    .map(({ raw }) => raw.trimEnd())
    .join('\n')
    .replace(/^\[[ xX]\] +/, '')
    .replace(/\uE000\d+\uE001 ?/g, '')
    .trim();
}
