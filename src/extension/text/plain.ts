import { clip } from '../../core/model/format.ts';

const WORD_JOINER = '\u2060';

/**
 * Text from a maker, a test or a file, on one line and inert: VS Code draws `$(name)` as an icon in labels and turns
 * `[text](command:...)` into a link in notifications and prompts. An invisible character breaks both and hides nothing.
 */
export function plain(text: string, most = 500): string {
  const line = text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
  return clip(line, most).replace(/([$\]])\(/g, `$1${WORD_JOINER}(`);
}
