import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../store/files.ts';
import { EXECUTABLE, PLAIN } from './disk.ts';
import { git, orNull } from './git.ts';
import { inStore, storeFolder } from './objects/layout.ts';
import { type Entry, sameEntry } from './objects/trees.ts';
import type { Snapshots, TreeChange } from './snapshots.ts';
import type { Write } from './write.ts';

/** One file as two sides changed it from a common `base`. `null` is absent. */
export interface Versions<T> {
  base: T;
  ours: T;
  theirs: T;
}

/** Where the versions' bytes are, and where the merged ones go: the store, or the user's repository. */
export type Blobs = Pick<Snapshots, 'root' | 'read' | 'store'>;

/** Both sides' changes in one entry, or `'conflict'`. `lastResort` gets a try where git finds a conflict. */
export async function mergeEntries(
  { root, read, store }: Blobs,
  { base, ours, theirs }: Versions<Entry | null>,
  lastResort?: (contents: Versions<Buffer>) => Buffer | null,
): Promise<Entry | null | 'conflict'> {
  if (sameEntry(ours, base) || sameEntry(ours, theirs)) return theirs;
  if (sameEntry(theirs, base)) return ours;
  if (!base || !ours || !theirs) return 'conflict';
  if (![base, ours, theirs].every(({ mode }) => mode === PLAIN || mode === EXECUTABLE)) return 'conflict';
  const contents = { base: await read(base), ours: await read(ours), theirs: await read(theirs) };
  const merged = (await mergeBytes(root, contents)) ?? lastResort?.(contents);
  return merged ? store(merged, theirs.mode === base.mode ? ours.mode : theirs.mode) : 'conflict';
}

/**
 * The writes that bring `changes` into the files that `oursAt` reads, and the paths that conflict. `keep` says whose
 * version those are to hold.
 */
export async function mergeChanges(
  blobs: Blobs,
  changes: readonly TreeChange[],
  oursAt: (path: string) => Entry | undefined | Promise<Entry | null>,
  keep: 'ours' | 'theirs' = 'ours',
): Promise<{ writes: Write[]; conflicts: string[] }> {
  const writes: Write[] = [];
  const conflicts: string[] = [];
  for (const { path, before, after } of changes) {
    const expected = (await oursAt(path)) ?? null;
    const merged = await mergeEntries(blobs, { base: before, ours: expected, theirs: after });
    if (merged === 'conflict') conflicts.push(path);
    const next = merged === 'conflict' ? { ours: expected, theirs: after }[keep] : merged;
    if (!sameEntry(expected, next)) writes.push({ path, expected, next });
  }
  return { writes, conflicts };
}

/** The same for a snapshot, which gives another snapshot. Nothing is written to disk. */
export async function mergeIntoTree(
  snapshots: Snapshots,
  tree: string,
  changes: readonly TreeChange[],
  keep: 'ours' | 'theirs',
): Promise<{ tree: string; conflicts: string[] }> {
  const ours = await snapshots.entries(tree);
  const { writes, conflicts } = await mergeChanges(snapshots, changes, (path) => ours.get(path), keep);
  return { tree: await snapshots.overlay(tree, new Map(writes.map(({ path, next }) => [path, next]))), conflicts };
}

/** Git's three-way merge by lines. `null` for a conflict, and for a binary file that both sides changed. */
async function mergeBytes(root: string, { base, ours, theirs }: Versions<Buffer>): Promise<Buffer | null> {
  if (ours.equals(base) || ours.equals(theirs)) return theirs;
  if (theirs.equals(base)) return ours;
  const store = storeFolder(root);
  using folder = temporaryFolder(join(store, 'merge-'));
  const files = Object.entries({ ours, base, theirs }).map(([name, content]) => {
    writeFileSync(join(folder.path, name), content);
    return join(folder.path, name);
  });
  return await orNull(git(inStore(store), ['merge-file', '--stdout', '--quiet', ...files]));
}
