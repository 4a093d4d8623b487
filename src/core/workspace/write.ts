import {
  chmodSync,
  lchownSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, posix } from 'node:path';
import { ifPossible } from '../model/if-possible.ts';
import { errorCode, renameOver } from '../store/files.ts';
import { unsavedPaths } from '../store/unsaved.ts';
import { blockedAbove, EXECUTABLE, type Found, LINK, locate, onDisk, versionStamp } from './disk.ts';
import { explainFullDisk } from './git.ts';
import { parentsOf } from './names.ts';
import { type Entry, sameEntry } from './objects/trees.ts';
import { DRAFT_NAME } from './scan/excludes.ts';
import type { Snapshots } from './snapshots.ts';

/** Makes `path` hold `next`, provided that it still holds `expected`. `null` is absent. */
export interface Write {
  path: string;
  expected: Entry | null;
  next: Entry | null;
  /** For a file that is put back: the permission bits that it had. */
  permissions?: number;
}

export interface Skipped {
  path: string;
  /** `in-the-way`: something that no snapshot holds is at the path or above it, or the file system refuses. */
  why: 'changed' | 'unsaved' | 'in-the-way';
}

export interface WriteResult {
  /** Also those that already held `next`. */
  written: string[];
  skipped: Skipped[];
}

const REFUSALS = new Set(['EACCES', 'EPERM', 'EBUSY', 'EROFS']);

/** The one routine that writes to the work tree. Whatever it replaces or deletes goes into the store first. */
export async function writeFiles(
  snapshots: Snapshots,
  writes: Write[],
  unsaved = unsavedPaths(),
): Promise<WriteResult> {
  const result: WriteResult = { written: [], skipped: [] };
  // Deletions go first: they make room where a file turns into a folder or a folder into a file.
  for (const write of [...writes.filter(({ next }) => !next), ...writes.filter(({ next }) => next)]) {
    const why = unsaved.has(join(snapshots.workTree, write.path)) ? 'unsaved' : await tryWrite(snapshots, write);
    if (why) result.skipped.push({ path: write.path, why });
    else result.written.push(write.path);
  }
  const deleted = writes.filter(({ expected, next }) => expected && !next).map(({ path }) => path);
  removeEmptied(snapshots.workTree, deleted);
  return result;
}

/** The write with the permission bits that its file has now, so that its reverse gives them back. */
export function withPermissions<W extends Write>(workTree: string, write: W): W {
  const found = locate(workTree, write.path);
  return {
    ...write,
    permissions: found.kind === 'file' && found.stats.isFile() ? found.stats.mode & 0o7777 : undefined,
  };
}

export function reversed<W extends Write>(write: W): W {
  return { ...write, expected: write.next, next: write.expected };
}

/** Removes what a killed write left beside `path`. */
export function removeDraft(workTree: string, path: string): void {
  if (!blockedAbove(workTree, path)) rmSync(draftFor(workTree, path), { force: true });
}

async function tryWrite(snapshots: Snapshots, write: Write): Promise<Skipped['why'] | null> {
  try {
    return await writeOne(snapshots, write);
  } catch (error) {
    if (REFUSALS.has(errorCode(error))) return 'in-the-way';
    throw explainFullDisk(error);
  }
}

async function writeOne(snapshots: Snapshots, write: Write): Promise<Skipped['why'] | null> {
  const { workTree } = snapshots;
  const { path, expected, next } = write;
  const content = next && (await snapshots.read(next));
  const found = locate(workTree, path);
  if (found.kind === 'too-large' || found.kind === 'opaque') return 'in-the-way';
  const current = await snapshots.capture(path);
  if (sameEntry(current, next)) return null;
  if (!sameEntry(current, expected)) return 'changed';

  const file = onDisk(workTree, path);
  const isUntouched = () => stampOf(locate(workTree, path)) === stampOf(found);
  const replaced = found.kind === 'file' ? found.stats : undefined;
  const mtime = snapshots.mtimes.next(path, replaced);
  if (!content) {
    if (!isUntouched()) return 'changed';
    rmSync(file);
    return null;
  }
  if (blockedAbove(workTree, path) || (found.kind === 'folder' && !removeIfNoFiles(file))) return 'in-the-way';
  mkdirSync(onDisk(workTree, posix.dirname(path)), { recursive: true });
  const draft = draftFor(workTree, path);
  try {
    removeDraft(workTree, path);
    writeDraft(draft, content, write, replaced);
    lutimesSync(draft, mtime, mtime);
    if (found.kind !== 'folder' && !isUntouched()) return 'changed';
    renameOver(draft, file);
    return null;
  } finally {
    removeDraft(workTree, path);
  }
}

function writeDraft(draft: Buffer, content: Buffer, { next, permissions }: Write, replaced?: Stats): void {
  const executable = next?.mode === EXECUTABLE;
  const bits = permissions ?? (replaced?.isFile() ? withExecutable(replaced.mode & 0o7777, executable) : undefined);
  if (next?.mode === LINK) symlinkSync(content, draft);
  else writeFileSync(draft, content, { flag: 'wx', mode: bits ?? (executable ? 0o777 : 0o666) });
  // Run as root, in a container for one, a write must not take the file away from its owner.
  if (replaced && process.getuid?.() === 0) lchownSync(draft, replaced.uid, replaced.gid);
  if (next?.mode !== LINK && bits !== undefined) chmodSync(draft, bits);
}

/** Whoever may read an executable file may also run it. */
function withExecutable(bits: number, executable: boolean): number {
  if (executable === Boolean(bits & 0o100)) return bits;
  return executable ? bits | ((bits & 0o444) >> 2) : bits & ~0o111;
}

function draftFor(workTree: string, path: string): Buffer {
  return onDisk(workTree, posix.join(posix.dirname(path), DRAFT_NAME));
}

function stampOf(found: Found): string {
  return found.kind === 'absent' ? '' : versionStamp(found.stats);
}

/** Removes a folder that holds nothing but empty folders. */
function removeIfNoFiles(folder: Buffer): boolean {
  const inside = readdirSync(folder, { withFileTypes: true });
  if (!inside.every((item) => item.isDirectory())) return false;
  if (!inside.every(({ name }) => removeIfNoFiles(Buffer.concat([folder, Buffer.from(`/${name}`)])))) return false;
  rmdirSync(folder);
  return true;
}

function removeEmptied(workTree: string, deleted: string[]): void {
  const deepestFirst = [...new Set(deleted.flatMap(parentsOf))].sort((a, b) => b.length - a.length);
  for (const folder of deepestFirst) {
    if (locate(workTree, folder).kind !== 'folder' || join(workTree, folder) === process.cwd()) continue;
    // This fails if it holds something else.
    ifPossible(() => rmdirSync(onDisk(workTree, folder)));
  }
}
