import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeJson } from '../store/files.ts';
import type { Entries, Entry, Snapshots, TreeChange } from './snapshots.ts';

/** A path, what the person saved there and, if the editor said, what their edit started from. */
export type Save = [path: string, after: Entry | null, before?: Entry];

/** Saves that no snapshot has taken in yet. They are out of date once the baseline has moved. */
interface PendingSaves {
  origin: string;
  entries: Save[];
}

/** Reads a file or folder that the person has just saved, made or deleted. `trees` know what a deleted one held. */
export async function readSave(snapshots: Snapshots, trees: string[], path: string, before?: Buffer): Promise<Save[]> {
  if (statSync(join(snapshots.workTree, path), { throwIfNoEntry: false })?.isDirectory())
    return [...(await snapshots.entries((await snapshots.take()).tree, [path]))];
  const entry = await snapshots.capture(path);
  if (entry) return [[path, entry, before && (await snapshots.store(before, entry.mode))]];
  const gone = await Promise.all(trees.map((tree) => snapshots.entries(tree, [path])));
  return gone.flatMap((entries) => [...entries.keys()].map((each): Save => [each, null]));
}

/** Saves as edits. One whose starting point is not known started from the save before it, or from `tree`. */
export async function editsOf(snapshots: Snapshots, tree: string, saves: Save[]): Promise<TreeChange[]> {
  const paths = saves.map(([path]) => path);
  const latest: Entries = await snapshots.entries(tree, paths);
  return saves.map(([path, after, before]) => {
    const edit = { path, before: before ?? latest.get(path) ?? null, after };
    latest.set(path, after);
    return edit;
  });
}

export function writePendingSaves(runFolder: string, pending: PendingSaves): void {
  writeJson(join(runFolder, 'saves.json'), pending);
}

/** What the person saved between a killed run's last snapshot and its death. */
export function readPendingSaves(runFolder: string, origin: string): Save[] {
  const pending = readJson<PendingSaves>(join(runFolder, 'saves.json'));
  return pending?.origin === origin ? pending.entries : [];
}
