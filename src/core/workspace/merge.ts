import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXECUTABLE, PLAIN } from './disk.ts';
import { git, orNull } from './git.ts';
import { inStore, storeFolder } from './objects/layout.ts';
import { type Entry, sameEntry } from './objects/trees.ts';
import type { Snapshots } from './snapshots.ts';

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

/** Git's three-way merge by lines. `null` for a conflict, and for a binary file that both sides changed. */
async function mergeBytes(root: string, { base, ours, theirs }: Versions<Buffer>): Promise<Buffer | null> {
  if (ours.equals(base) || ours.equals(theirs)) return theirs;
  if (theirs.equals(base)) return ours;
  const store = storeFolder(root);
  const folder = mkdtempSync(join(store, 'merge-'));
  try {
    const files = Object.entries({ ours, base, theirs }).map(([name, content]) => {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    });
    return await orNull(git(inStore(store), ['merge-file', '--stdout', '--quiet', ...files]));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
