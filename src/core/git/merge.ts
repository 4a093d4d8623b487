import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, orNull } from './command.ts';
import { LINK } from './disk.ts';
import { inStore, storeFolder } from './objects/layout.ts';
import { type Entry, sameEntry } from './objects/trees.ts';
import type { Snapshots } from './snapshots.ts';

/** One file as two sides changed it from a common `base`. `null` is absent. */
export interface Versions<T> {
  base: T;
  ours: T;
  theirs: T;
}

/** Both sides' changes in one entry, or `'conflict'`. */
export async function mergeEntries(
  snapshots: Snapshots,
  { base, ours, theirs }: Versions<Entry | null>,
): Promise<Entry | null | 'conflict'> {
  if (sameEntry(ours, base) || sameEntry(ours, theirs)) return theirs;
  if (sameEntry(theirs, base)) return ours;
  if (!base || !ours || !theirs || [base, ours, theirs].some(({ mode }) => mode === LINK)) return 'conflict';
  const { read } = snapshots;
  const merged = await mergeBytes(snapshots.root, {
    base: await read(base),
    ours: await read(ours),
    theirs: await read(theirs),
  });
  return merged ? snapshots.store(merged, ours.mode === base.mode ? theirs.mode : ours.mode) : 'conflict';
}

/** Git's three-way merge by lines. `null` for a conflict, and for a binary file that both sides changed. */
export async function mergeBytes(root: string, { base, ours, theirs }: Versions<Buffer>): Promise<Buffer | null> {
  if (ours.equals(base)) return theirs;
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
