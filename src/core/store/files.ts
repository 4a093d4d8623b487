import {
  mkdirSync,
  type PathLike,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** State holds prompts, source and output, so it is for its owner alone. */
export const PRIVATE_FILE = 0o600;
const LONGEST_WAIT_MS = 256;

export function makeFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Sorted, without hidden files, and empty if the folder is not there. */
export function listFolder(path: string): string[] {
  try {
    return readdirSync(path)
      .filter((name) => !name.startsWith('.'))
      .sort();
  } catch {
    return [];
  }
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
  try {
    return parseObject(readFileSync(path, 'utf8'));
  } catch {
    return null;
  }
}

export function parseObject<T extends object>(text: string): T | null {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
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
