import { accessSync, constants, lstatSync, type PathLike, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { toNamespacedPath } from 'node:path';
import { errorCode } from '../store/files.ts';
import { isWindows } from './git.ts';
import { encodePath, parentsOf } from './names.ts';

/** A larger file is in no snapshot, so nothing may ever overwrite or delete it. */
export const MAX_FILE_BYTES = 32 * 1024 * 1024;

export const GIB = 1024 ** 3;

export const LINK = '120000';
export const PLAIN = '100644';
export const EXECUTABLE = '100755';

/** What is at a path. Only a `file`, which may be a link, can be recorded. `opaque` is unreadable, or a socket or pipe. */
export type Found = { kind: 'absent' } | { kind: 'file' | 'folder' | 'too-large' | 'opaque'; stats: Stats };

/** Node lifts Windows' limit of 260 characters for a path that is a string, and leaves that to us for bytes. */
export function onDisk(workTree: string, path: string): Buffer {
  return encodePath(toNamespacedPath(`${workTree}/${path}`));
}

/** For a path that git has just listed, and so has no link above it. */
export function examine(workTree: string, path: string): Found {
  const file = onDisk(workTree, path);
  const stats = statOrNothing(file);
  if (!stats) return { kind: 'absent' };
  if (stats.isDirectory()) return { kind: 'folder', stats };
  if (stats.isSymbolicLink()) return { kind: 'file', stats };
  if (!stats.isFile() || !hasAccess(file, constants.R_OK)) return { kind: 'opaque', stats };
  return { kind: stats.size > MAX_FILE_BYTES ? 'too-large' : 'file', stats };
}

/** For any path. What lies behind a linked folder is outside the work tree, and counts as absent. */
export function locate(workTree: string, path: string): Found {
  if (!isInside(path)) throw new Error(`"${path}" is not a path inside the work tree.`);
  return blockedAbove(workTree, path) ? { kind: 'absent' } : examine(workTree, path);
}

/** Whether a file or link stands where `path` needs a folder. */
export function blockedAbove(workTree: string, path: string): boolean {
  return parentsOf(path).some((parent) => statOrNothing(onDisk(workTree, parent))?.isDirectory() === false);
}

export function isInside(path: string): boolean {
  return path.split(isWindows ? /[\\/]/ : '/').every((name) => !/^(\.{0,2}|\.git)$/i.test(name));
}

/** A file's bytes or a link's target, with the mode that git gives it. */
export function readFromDisk(workTree: string, path: string, stats: Stats): { mode: string; content: Buffer } {
  const file = onDisk(workTree, path);
  if (stats.isSymbolicLink()) return { mode: LINK, content: readlinkSync(file, 'buffer') };
  return { mode: !isWindows && stats.mode & 0o100 ? EXECUTABLE : PLAIN, content: readFileSync(file) };
}

/** Differs once a file has been written to or replaced. */
export function versionStamp({ ctimeMs, size, ino }: Stats): string {
  return `${ctimeMs} ${size} ${ino}`;
}

function statOrNothing(file: Buffer): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (['ENOTDIR', 'EACCES', 'ELOOP'].includes(errorCode(error))) return undefined;
    throw error;
  }
}

/** `access` is one of the constants for reading, writing and running. */
export function hasAccess(file: PathLike, access: number): boolean {
  try {
    accessSync(file, access);
    return true;
  } catch {
    return false;
  }
}

/** `1.5 GiB`. */
export function inGib(bytes: number): string {
  return `${Number((bytes / GIB).toFixed(1))} GiB`;
}

/** Of the names that `groupOf` gives these files, the one with the most bytes. */
export function heaviest(files: [path: string, bytes: number][], groupOf: (path: string) => string): [string, number] {
  const groups = new Map<string, number>();
  for (const [path, bytes] of files) groups.set(groupOf(path), (groups.get(groupOf(path)) ?? 0) + bytes);
  return [...groups].reduce((a, b) => (b[1] > a[1] ? b : a));
}
