import stripAnsi from 'strip-ansi';

/** Control characters other than tab and line feed, and the marks that reverse the direction of text. */
export const INVISIBLE_CHARACTERS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Someone else's prose, fit for a document: terminal styling is dropped, and nothing else is left invisible. */
export function readable(text: string): string {
  return revealControls(stripAnsi(text).replaceAll('\r\n', '\n'));
}

/** For source code and paths, where an escape or a reversing mark is part of what is being reviewed. */
export function revealControls(text: string): string {
  return text.replace(INVISIBLE_CHARACTERS, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `[U+${code.toString(16).toUpperCase().padStart(4, '0')}]`;
  });
}

/** A copy of plain data with `change` applied to every string in it. */
export function mapText<T>(data: T, change: (text: string, key: string) => string): T {
  return JSON.parse(JSON.stringify(data, (key, value) => (typeof value === 'string' ? change(value, key) : value)));
}
