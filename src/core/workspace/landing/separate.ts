import { mergeNeighbours } from '../lines.ts';
import { mergeEntries } from '../merge.ts';
import { sameEntry } from '../objects/trees.ts';
import type { Entries, Snapshots, TreeChange } from '../snapshots.ts';
import { storeAsGitWould } from './clean.ts';
import { repositoryBlobs } from './history.ts';

/** The maker's work as changes to a commit, in the form that the user's repository stores. */
export interface Separated {
  changes: TreeChange[];
  /** Files in which the maker's changes build on uncommitted ones, as they were before the maker's. */
  entangled: Entries;
}

/** Takes the maker's changes out of files that also hold the person's uncommitted work. */
export async function separate(
  snapshots: Snapshots,
  changes: TreeChange[],
  committed: Entries,
  signal?: AbortSignal,
): Promise<Separated> {
  const blobs = repositoryBlobs(snapshots.root);
  const stored = (side: 'before' | 'after') =>
    storeAsGitWould(snapshots, new Map(changes.map((change) => [change.path, change[side]])), committed, signal);
  const [befores, afters] = [await stored('before'), await stored('after')];
  const result: Separated = { changes: [], entangled: new Map() };
  for (const { path } of changes) {
    signal?.throwIfAborted();
    const [base, theirs] = [befores.get(path) ?? null, afters.get(path) ?? null];
    const ours = committed.get(path) ?? null;
    const merged = await mergeEntries(blobs, { base, ours, theirs }, mergeNeighbours);
    if (merged === 'conflict') result.entangled.set(path, base);
    const change =
      merged === 'conflict' ? { path, before: base, after: theirs } : { path, before: ours, after: merged };
    if (!sameEntry(change.before, change.after)) result.changes.push(change);
  }
  return result;
}
