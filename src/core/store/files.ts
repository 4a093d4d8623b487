import {
  type Dirent,
  existsSync,
  mkdirSync,
  mkdtempSync,
  type PathLike,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPossible } from '../model/if-possible.ts';

/** State holds prompts, source and output, so it is for its owner alone. */
export const PRIVATE_FILE = 0o600;
const LONGEST_WAIT_MS = 256;

export function makeFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Empty for a folder that is not there, or cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  return ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function namesIn(folder: string): string[] {
  return ifPossible(() => readdirSync(folder)) ?? [];
}

/** The names in one of our own folders: sorted, and without hidden files. */
export function listFolder(path: string): string[] {
  return namesIn(path)
    .filter((name) => !name.startsWith('.'))
    .sort();
}

/** A file's text without its byte order mark. Empty for a file that is not there, or cannot be read. */
export function textOf(...path: string[]): string {
  return ifPossible(() => new TextDecoder().decode(readFileSync(join(...path)))) ?? '';
}

/** Empty for a file that is not there. One that cannot be read is an error. */
export function readIfThere(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

/** A new folder whose path starts with `prefix`. With `using`, it is removed at the end of the block. */
export function temporaryFolder(prefix: string): { path: string } & Disposable {
  const path = mkdtempSync(prefix);
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) };
}

/** Gives a file this content in one step, so that neither a kill nor a reader ever finds half of it. */
export function replaceFile(path: string, content: Buffer | string): void {
  // `listFolder` passes over hidden names, and so does git when it lists refs.
  const draft = join(makeFolder(dirname(path)), `.${basename(path)}.${process.pid}`);
  try {
    writeFileSync(draft, content, { mode: PRIVATE_FILE });
    renameOver(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function writeJson(path: string, value: unknown): void {
  replaceFile(path, JSON.stringify(value));
}

/** Windows refuses to replace a file that is open, as it briefly is while a reader or a virus scanner looks at it. */
export function renameOver(from: PathLike, to: PathLike, platform = process.platform, rename = renameSync): void {
  for (let waitMs = 1; ; waitMs *= 2) {
    try {
      rename(from, to);
      return;
    } catch (error) {
      const isInUse = platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error));
      if (!isInUse || waitMs > LONGEST_WAIT_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
}

/** One of our own files, or `null` if it is missing or damaged. */
export function readJson<T extends object>(path: string): T | null {
  return parseObject(textOf(path));
}

export function parseObject<T extends object>(text: string): T | null {
  const value = ifPossible(() => JSON.parse(text));
  return typeof value === 'object' ? value : null;
}

export function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

/** For a path that is not there, such as a file just deleted, that of the nearest folder that is. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}
