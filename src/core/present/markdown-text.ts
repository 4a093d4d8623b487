import { clip } from '../model/format.ts';
import { readable, revealControls } from '../model/readable.ts';

/** Someone else's words on one line, with nothing left that Markdown, HTML or GitHub would act on. */
export function text(words: string, most = 1500): string {
  return (
    clip(oneLine(readable(words)), most)
      .replace(/[\\`*_[\]<>&|~#$]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, '\\$&')
      // Addresses and mentions are linked after escapes are resolved, so only a word joiner keeps them text.
      .replaceAll('@', '@\u2060')
  );
}

/** A name or a path as a code span. Not for a table's cell, where a `|` would end it. */
export function code(words: string, most = 500): string {
  const content = clip(oneLine(revealControls(words)), most) || ' ';
  const ticks = '`'.repeat(longestTicks(content) + 1);
  return ticks.length > 1 ? `${ticks} ${content} ${ticks}` : `\`${content}\``;
}

/** A fenced block that its content cannot close. */
export function block(content: string, language = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestTicks(content) + 1));
  return `${fence}${language}\n${revealControls(content.replaceAll('\r\n', '\n')).trimEnd()}\n${fence}`;
}

export function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function table([header = [], ...rows]: readonly string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function oneLine(words: string): string {
  return words.replace(/\s+/g, ' ').trim();
}

function longestTicks(content: string): number {
  return (content.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
