import { Refusal } from '../../../model/refusal.ts';
import type { List, ListItem } from './item.ts';
import { parseStories } from './stories.ts';
import { parseTasks } from './tasks.ts';

const MOST_CHARACTERS = 2_000_000;

/** Reads a Markdown task list, or a `prd.json` if the path says so. A Refusal gives the position of what is wrong. */
export async function parseList(path: string, text: string): Promise<List> {
  if (text.length > MOST_CHARACTERS) throw new Refusal('bad-checklist', `${path} is over the limit of 2 MB.`);
  if (/[\0\uFFFD]/.test(text)) {
    const encoding = text.includes('\0') ? 'is in UTF-16 or is not text' : 'is not UTF-8';
    throw new Refusal('bad-checklist', `${path} ${encoding}, so a tick would damage it. Save it as UTF-8.`);
  }
  const refuse = (offset: number, message: string): never => {
    const lines = text.slice(0, offset).split('\n');
    throw new Refusal('bad-checklist', `${path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: ${message}`);
  };
  // A blank stands in for a byte order mark, so that offsets stay those of the file.
  const source = text.replace(/^\uFEFF/, ' ');
  const parse = /\.jsonc?$/i.test(path) ? parseStories : parseTasks;
  try {
    const list = parse(source, refuse);
    return { ...list, items: list.items.map((item) => ({ ...item, command: ownCommand(item.text) })) };
  } catch (error) {
    if (error instanceof RangeError) refuse(0, 'it is nested too deeply to be read.');
    throw error;
  }
}

export function tickItem(text: string, { tick }: ListItem): string {
  return text.slice(0, tick.start) + tick.text + text.slice(tick.end);
}

function ownCommand(text: string): string | undefined {
  const commands = [...text.matchAll(/(`{1,3}) ?check:(.+?)\1/gi)].map((match) => match[2]?.trim()).filter(Boolean);
  return commands.length > 1 ? commands.map((command) => `(${command})`).join(' && ') : commands[0];
}
