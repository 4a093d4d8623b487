import { existsSync } from 'node:fs';
import { EXECUTABLE, LINK, PLAIN } from '../disk.ts';
import { gitLine, orNull } from '../git.ts';
import { mergeEntries } from '../merge.ts';
import { sameEntry } from '../objects/trees.ts';
import { inRepository } from '../repository.ts';
import type { Entries, Entry, Snapshots, TreeChange } from '../snapshots.ts';
import { type Draft, repositoryBlobs } from './history.ts';
import { mergeNeighbours } from './lines.ts';
import type { Patch } from './steps.ts';

/** The maker's work as changes to a commit, in the form that the user's repository stores. */
export interface Separated {
  patches: Patch[];
  /** Files in which the maker's changes build on uncommitted ones, as they were before the maker's. */
  entangled: Entries;
}

/** Takes the maker's changes out of files that also hold the person's uncommitted work. */
export async function separate(snapshots: Snapshots, patches: Patch[], committed: Entries): Promise<Separated> {
  const blobs = repositoryBlobs(snapshots.root);
  const clean = await cleaner(snapshots, committed);
  const result: Separated = { patches: patches.map(({ message }) => ({ message, changes: [] })), entangled: new Map() };
  const touches = new Map<string, (TreeChange & { step: number })[]>();
  patches.forEach(({ changes }, step) => {
    for (const change of changes) touches.set(change.path, [...(touches.get(change.path) ?? []), { ...change, step }]);
  });

  for (const [path, raw] of touches) {
    const changes: typeof raw = [];
    for (const { step, before, after } of raw) {
      changes.push({ path, step, before: await clean(path, before), after: await clean(path, after) });
    }
    const alone: typeof raw = [];
    let ours = committed.get(path) ?? null;
    for (const { step, before, after } of changes) {
      const merged = await mergeEntries(blobs, { base: before, ours, theirs: after }, mergeNeighbours);
      if (merged === 'conflict') break;
      alone.push({ path, step, before: ours, after: merged });
      ours = merged;
    }
    const isEntangled = alone.length < changes.length;
    if (isEntangled) result.entangled.set(path, changes[0]?.before ?? null);
    for (const { step, ...change } of isEntangled ? changes : alone) {
      if (!sameEntry(change.before, change.after)) result.patches[step]?.changes.push(change);
    }
  }
  return result;
}

export function toDraft({ message, changes }: Patch): Draft {
  return { message, entries: new Map(changes.map(({ path, after }) => [path, after])) };
}

/** Stores a snapshot's file in the user's repository as `git add` would: through its filters and line-ending rules. */
async function cleaner({ root, workTree, read }: Snapshots, committed: Entries) {
  const context = inRepository(existsSync(workTree) ? workTree : root);
  const blobs = repositoryBlobs(root);
  const known = new Map<string, string>();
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
    const key = `${entry.mode} ${entry.id} ${path}`;
    if (!known.has(key)) {
      const input = await read(entry);
      const filters = entry.mode === LINK || (await keepsCrlf(path, input)) ? '--no-filters' : `--path=${path}`;
      known.set(key, await gitLine(context, ['hash-object', '-w', '--stdin', filters], { input }));
    }
    return { mode: modeOf(path, entry), id: known.get(key) ?? '' };
  };
}
