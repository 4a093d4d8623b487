import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, makeFolder, PRIVATE_FILE, parseObject } from './files.ts';

const NEWLINE = 10;

export interface LineWriter {
  size(): number;
  /** All of it is written or none. `false` means that the disk is full. */
  append(values: readonly object[]): boolean;
  close(): void;
}

export interface Line<T> {
  value: T;
  /** Its place in the file, in bytes. */
  start: number;
  end: number;
}

export function appendLines(file: string): LineWriter {
  makeFolder(dirname(file));
  // Not opened for appending, because Windows cannot then truncate it.
  closeSync(openSync(file, 'a', PRIVATE_FILE));
  const fd = openSync(file, 'r+');
  let { size } = fstatSync(fd);
  let isTorn = size > 0 && readRange(fd, size - 1, 1)[0] !== NEWLINE;

  function append(values: readonly object[]): boolean {
    const bytes = Buffer.from((isTorn ? '\n' : '') + values.map((value) => `${JSON.stringify(value)}\n`).join(''));
    try {
      for (let done = 0; done < bytes.length;) done += writeSync(fd, bytes, done, bytes.length - done, size + done);
    } catch (error) {
      ftruncateSync(fd, size);
      if (isDiskFull(error)) return false;
      throw error;
    }
    size += bytes.length;
    isTorn = false;
    return true;
  }

  return { size: () => size, append, close: () => closeSync(fd) };
}

/** Each call gives the whole lines written since the last. Damaged ones are passed over; the file need not exist yet. */
export function tailLines<T extends object>(file: string, from = 0): () => Line<T>[] {
  let position = from;
  return () => {
    const bytes = withFile(file, (fd, size) => readRange(fd, position, Math.max(size - position, 0))) ?? Buffer.of();
    const lines: Line<T>[] = [];
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      const value = parseObject<T>(bytes.toString('utf8', start, end));
      if (value) lines.push({ value, start: position + start, end: position + end + 1 });
      start = end + 1;
    }
    position += start;
    return lines;
  };
}

/** The first and last lines alone, however long the file. The last is `null` if it is torn. */
export function readEnds<T extends object>(file: string): [T | null, T | null] {
  const ends = withFile(file, (fd, size) => {
    for (let span = 4096; ; span *= 8) {
      const head = readRange(fd, 0, Math.min(span, size));
      const tail = size <= span ? head : readRange(fd, size - span, span);
      const [firstEnd, lastStart] = [head.indexOf(NEWLINE), tail.lastIndexOf(NEWLINE, -2) + 1];
      if (size > span && (firstEnd < 0 || lastStart === 0)) continue;
      return [head.toString('utf8', 0, firstEnd), tail.at(-1) === NEWLINE ? tail.toString('utf8', lastStart) : ''];
    }
  });
  return [parseObject(ends?.[0] ?? ''), parseObject(ends?.[1] ?? '')];
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(errorCode(error));
}

function withFile<T>(file: string, use: (fd: number, size: number) => T): T | null {
  let fd: number;
  try {
    fd = openSync(file, 'r');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return null;
    throw error;
  }
  try {
    return use(fd, fstatSync(fd).size);
  } finally {
    closeSync(fd);
  }
}

function readRange(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, position));
}
