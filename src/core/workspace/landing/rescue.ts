import { copyFileSync, mkdirSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { listSome } from '../../model/format.ts';
import { makeFolder } from '../../store/files.ts';
import { EXECUTABLE, locate, onDisk } from '../disk.ts';
import { rescueFolder } from '../objects/layout.ts';
import type { Entries, Snapshots } from '../snapshots.ts';

/** Copies work that did not land out of a work tree that is about to be removed, and says where it is. */
export function rescue(snapshots: Snapshots, paths: string[], why: string): string[] {
  if (paths.length === 0) return [];
  if (snapshots.workTree === snapshots.root) return [`Files left uncommitted ${why}: ${listSome(paths)}.`];
  return [`Files not landed ${why}: ${listSome(paths)}. Copies are in ${copyToRescueFolder(snapshots, paths)}.`];
}

/** Copies the files and links among `paths`, and gives the folder. */
export function copyToRescueFolder({ root, workTree, runId }: Snapshots, paths: string[]): string {
  const folder = rescueFolder(root, runId);
  for (const path of paths) {
    const found = locate(workTree, path);
    if (found.kind !== 'file' && found.kind !== 'too-large') continue;
    const [source, target] = [onDisk(workTree, path), onDisk(folder, path)];
    mkdirSync(onDisk(folder, dirname(path)), { recursive: true });
    rmSync(target, { force: true });
    if (found.stats.isSymbolicLink()) symlinkSync(readlinkSync(source, 'buffer'), target);
    else copyFileSync(source, target);
  }
  return folder;
}

/** Writes stored versions out as plain files, in a folder of this `name` that nothing prunes. A link becomes its target's name. */
export async function rescueVersions({ root, runId, read }: Snapshots, name: string, versions: Entries) {
  const folder = rescueFolder(root, `${runId}-${name}`);
  const paths: string[] = [];
  for (const [path, entry] of versions) {
    if (!entry) continue;
    mkdirSync(onDisk(makeFolder(folder), posix.dirname(path)), { recursive: true });
    writeFileSync(onDisk(folder, path), await read(entry), { mode: entry.mode === EXECUTABLE ? 0o700 : 0o600 });
    paths.push(path);
  }
  return paths.length > 0 ? { folder, paths } : undefined;
}
