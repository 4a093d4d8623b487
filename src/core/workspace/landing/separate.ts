import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EXECUTABLE, LINK, PLAIN } from '../disk.ts';
import { gitLine, orNull } from '../git.ts';
import { mergeNeighbours } from '../lines.ts';
import { mergeEntries } from '../merge.ts';
import { sameEntry } from '../objects/trees.ts';
import { inRepository } from '../repository.ts';
import type { Entries, Entry, Snapshots, TreeChange } from '../snapshots.ts';
import { repositoryBlobs } from './history.ts';

/** The maker's work as changes to a commit, in the form that the user's repository stores. */
export interface Separated {
  changes: TreeChange[];
  /** Files in which the maker's changes build on uncommitted ones, as they were before the maker's. */
  entangled: Entries;
}

/** Takes the maker's changes out of files that also hold the person's uncommitted work. */
export async function separate(snapshots: Snapshots, changes: TreeChange[], committed: Entries): Promise<Separated> {
  const blobs = repositoryBlobs(snapshots.root);
  const clean = await cleaner(snapshots, committed);
  const result: Separated = { changes: [], entangled: new Map() };
  for (const { path, before, after } of changes) {
    const [base, theirs] = [await clean(path, before), await clean(path, after)];
    const ours = committed.get(path) ?? null;
    const merged = await mergeEntries(blobs, { base, ours, theirs }, mergeNeighbours);
    if (merged === 'conflict') result.entangled.set(path, base);
    const change =
      merged === 'conflict' ? { path, before: base, after: theirs } : { path, before: ours, after: merged };
    if (!sameEntry(change.before, change.after)) result.changes.push(change);
  }
  return result;
}

/** Stores a snapshot's file in the user's repository as `git add` would: through its filters and line-ending rules. */
async function cleaner({ root, workTree, read }: Snapshots, committed: Entries) {
  // The work's .gitattributes count, but its own .git may be a private one, so the objects go to the root's.
  const context = inRepository(existsSync(workTree) ? workTree : root);
  context.options?.push(`--git-dir=${join(root, '.git')}`);
  const blobs = repositoryBlobs(root);
  const trustsModes = (await orNull(gitLine(context, ['config', '--type=bool', 'core.fileMode']))) !== 'false';

  function modeOf(path: string, { mode }: Entry): string {
    if (trustsModes || mode === LINK) return mode;
    return committed.get(path)?.mode === EXECUTABLE ? EXECUTABLE : PLAIN;
  }

  /** `git add` does not begin to convert a file that was committed with CRLF, but `hash-object` would. */
  async function keepsCrlf(path: string, content: Buffer): Promise<boolean> {
    const entry = committed.get(path);
    return Boolean(
      entry?.mode.startsWith('100') && content.includes('\r\n') && (await blobs.read(entry)).includes('\r\n'),
    );
  }

  return async (path: string, entry: Entry | null): Promise<Entry | null> => {
    if (!entry) return null;
    if (entry.id === committed.get(path)?.id) return { mode: modeOf(path, entry), id: entry.id };
    const input = await read(entry);
    const filters = entry.mode === LINK || (await keepsCrlf(path, input)) ? '--no-filters' : `--path=${path}`;
    const id = await gitLine(context, ['hash-object', '-w', '--stdin', filters], { input });
    return { mode: modeOf(path, entry), id };
  };
}
