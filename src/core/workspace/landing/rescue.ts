import { copyFileSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { listSome } from '../../model/format.ts';
import { locate, onDisk } from '../disk.ts';
import { rescueFolder } from '../objects/layout.ts';
import type { Snapshots } from '../snapshots.ts';

/** Copies work that did not land out of a work tree that is about to be removed, and says where it is. */
export function rescue(snapshots: Snapshots, paths: string[], why: string): string[] {
  if (paths.length === 0) return [];
  if (snapshots.workTree === snapshots.root) return [`Left uncommitted, ${why}: ${listSome(paths)}.`];
  return [`Not landed, ${why}: ${listSome(paths)}. Copies are in ${copyToRescueFolder(snapshots, paths)}.`];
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
