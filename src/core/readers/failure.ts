import type { Failure } from '../model/check.ts';
import { clip } from '../model/format.ts';
import { ifPossible } from '../model/if-possible.ts';

export type Place = Pick<Failure, 'file' | 'line'>;

const MESSAGE_LINES = 12;
const MESSAGE_LENGTH = 600;
const FRAME = /^\s*(?:at|❯) /;
const CODE_FRAME = /^\s*(?:> *)?(?:\d+ ?)?\|/;
const NOT_THE_PROJECT = /node_modules|site-packages|^node:|^internal\/|^\/rustc\/|^<|\/lib\/python\d/;
const TEST_FILE = /(?:^|[\\/._-])(?:tests?|specs?)(?:[\\/._-]|$)/i;

/** A failure from the lines that a JavaScript runner printed for it: the error, perhaps some source, and a stack. */
export function failureFromStack(name: string, lines: string[], testFile?: string): Failure {
  const stack = lines.findIndex((line) => CODE_FRAME.test(line) || (FRAME.test(line) && /:\d|<anonymous>/.test(line)));
  const places = lines.filter((line) => FRAME.test(line)).map(placeIn);
  return { name, message: toMessage(stack > 0 ? lines.slice(0, stack) : lines), ...placeInTest(places, testFile) };
}

export function toMessage(lines: string[]): string {
  const told = lines.map((line) => line.trim()).filter(Boolean);
  return clip(told.slice(0, MESSAGE_LINES).join('\n'), MESSAGE_LENGTH);
}

/** The `file:line` or `file:line:column` that ends a stack frame. */
export function placeIn(frame: string): Place {
  const text = frame.trim().replace(/ \{$/, '');
  const position = /:(\d{1,9})(?::\d{1,9})?\)?$/.exec(text);
  if (!position) return {};
  const before = text.slice(0, position.index);
  const opening = text.endsWith(')') ? before.indexOf(' (') : -1;
  const file = opening >= 0 ? before.slice(opening + 2) : before.replace(/^(?:at (?:async )?|❯ (?:[^\s/]+ )?)/, '');
  return { file: withoutScheme(file), line: Number(position[1]) };
}

/** Of a stack's places, innermost first, the one in the test: there the reader sees what was asked for. */
export function placeInTest(places: Place[], testFile?: string): Place {
  const own = places.filter(({ file }) => file && !NOT_THE_PROJECT.test(file));
  const inFile = testFile ? own.find(({ file = '' }) => file.endsWith(testFile) || testFile.endsWith(file)) : undefined;
  const likely = own.find(({ file = '' }) => looksLikeTestFile(file.split(/[\\/]/).slice(-2).join('/')));
  return inFile ?? likely ?? own[0] ?? (testFile ? { file: testFile } : {});
}

export function looksLikeTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}

function withoutScheme(file: string): string {
  if (!file.startsWith('file://')) return file;
  const path = file.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, '').replace(/\?.*/, '');
  return ifPossible(() => decodeURIComponent(path)) ?? path;
}
