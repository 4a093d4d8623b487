import type { Writable } from 'node:stream';
import { createStyle, type Style } from '../core/present/terminal/style.ts';
import { joinLines, table } from '../core/present/terminal/text.ts';
import { backgroundWriter } from './background-writer.ts';

/** How much may wait for a slow reader before an agent's chatter is dropped. The run's own files still have it. */
const MOST_UNREAD_BYTES = 4_000_000;

/** A pipe that was closed, or a terminal that hung up. Whoever was reading has left, and misses nothing. */
const READER_LEFT = ['EPIPE', 'EIO', 'ECONNRESET', 'EOF'];

let lost: Error | undefined;

// No failed write may end a run, so what can no longer be shown is dropped.
let stdout: Writable = process.stdout.on('error', noteLoss);
let stderr: Writable = process.stderr.on('error', () => {});

export const screen = { color: wantsColor(), columns: process.stdout.isTTY ? process.stdout.columns : undefined };
export const style: Style = createStyle(screen);

/**
 * From now on, printing never holds up this process. Node waits for each write to a terminal, and on Windows to a pipe,
 * so Ctrl-S or a selection in a console would otherwise stop a runner from metering, and from ending its run.
 */
export function printInBackground(): void {
  const blocks = ({ isTTY }: { isTTY: boolean }) => isTTY || process.platform === 'win32';
  if (stdout === process.stdout && blocks(process.stdout)) stdout = backgroundWriter(1).on('error', noteLoss);
  if (stderr === process.stderr && blocks(process.stderr)) stderr = backgroundWriter(2).on('error', () => {});
}

export function print(text: string): void {
  if (text) printExactly(withoutWorkflowCommands(text));
}

export function printLines(lines: string[]): void {
  print(joinLines(lines));
}

/** One line of JSON. `##[` is escaped, which changes no value and leaves nothing for a CI runner to obey. */
export function printJson(value: unknown): void {
  printExactly(`${JSON.stringify(value).replaceAll('##[', '##\\u005b')}\n`);
}

/** For output that another program reads byte for byte, such as a patch. */
export function printExactly(data: string | Uint8Array): void {
  if (stdout.writable) stdout.write(data);
}

/** A line for the person, on stderr. */
export function warn(text: string): void {
  if (stderr.writable) stderr.write(withoutWorkflowCommands(`${text}\n`));
}

export function isReaderBehind(): boolean {
  return stdout.writableLength > MOST_UNREAD_BYTES;
}

/** Waits until everything printed has been handed on, or can no longer be. Says so, and gives `false`, if some is lost. */
export async function flush(): Promise<boolean> {
  const busy = [stdout, stderr].filter((stream) => stream.writable && stream.writableLength > 0);
  await Promise.all(busy.map((stream) => new Promise((resolve) => stream.write('', resolve))));
  // A write that has failed says so a tick later.
  await new Promise(setImmediate);
  if (!lost) return true;
  warn(`donewhen: The output could not be written (${lost.message}).`);
  lost = undefined;
  return false;
}

function noteLoss(error: NodeJS.ErrnoException): void {
  if (!READER_LEFT.includes(error.code ?? '')) lost ??= error;
}

function wantsColor(): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR !== undefined) return FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
  return Boolean(process.stdout.isTTY) && TERM !== 'dumb';
}

/** GitHub's runner obeys a line that starts with `::` after any indentation, and `##[` anywhere in a line. */
function withoutWorkflowCommands(text: string): string {
  if (!process.env.GITHUB_ACTIONS) return text;
  return text.replace(/^([^\S\n]*)::/gm, '$1: :').replaceAll('##[', '## [');
}

export function printTable(headings: string[], rows: string[][]): void {
  printLines(table([headings.map((heading) => style.paint('dim', heading)), ...rows]));
}
