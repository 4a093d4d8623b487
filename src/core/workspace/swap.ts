import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listFolder, readJson, replaceFile, writeJson } from '../store/files.ts';
import { blockedAbove, locate, onDisk } from './disk.ts';
import { mergeEntries } from './merge.ts';
import { parentsOf } from './names.ts';
import { rescueFolder, storeFolder } from './objects/layout.ts';
import { sameEntry } from './objects/trees.ts';
import { viewPaths } from './scan/view.ts';
import { openSnapshots, type Snapshots } from './snapshots.ts';
import { removeDraft, type Skipped, type Write, withPermissions, writeFiles } from './write.ts';

/** A file that was written to while another version stood in for it. Neither edit is lost. */
export interface Collision {
  path: string;
  /** Whether the file now has both edits. If not, it is as it was last written. */
  merged: boolean;
  /** A copy of the file from before the swap: an absolute path, or `null` if there was no file. */
  copy: string | null;
}

/** All that it takes to put the files back, on disk before the first of them is touched. */
interface Journal {
  runId: string | null;
  writes: Write[];
  /** The folders above the files, which an undone addition must not take with it. */
  folders: string[];
}

/**
 * Runs `during` with `writes` in place, and puts the files back however it ends. If any file cannot be written, none
 * stays written and `during` does not run. After a kill, `undoSwap` finishes the job.
 */
export async function withFiles<T>(
  snapshots: Snapshots,
  writes: Write[],
  during: () => Promise<T>,
): Promise<{ value: T; collisions: Collision[] } | { skipped: Skipped[] }> {
  const { root, workTree } = snapshots;
  // A file that is not as expected must stay out of the journal, or recovery would take it for an edit of the stand-in.
  const changed: Skipped[] = [];
  for (const { path, expected } of writes) {
    if (!sameEntry(await snapshots.capture(path), expected)) changed.push({ path, why: 'changed' });
  }
  if (changed.length > 0) return { skipped: changed };

  const journal = describeSwap(snapshots, writes);
  const file = join(swapsFolder(root, workTree), `${listJournals(root, workTree).length}.json`);
  writeJson(file, journal);
  let outcome: { value: T } | { skipped: Skipped[] };
  let collisions: Collision[];
  try {
    const { skipped } = await writeFiles(snapshots, writes);
    const untouched = new Set(skipped.map(({ path }) => path));
    journal.writes = journal.writes.filter(({ path }) => !untouched.has(path));
    outcome = skipped.length > 0 ? { skipped } : { value: await during() };
  } finally {
    collisions = await putBack(snapshots, journal);
    rmSync(file, { force: true });
  }
  return 'value' in outcome ? { ...outcome, collisions } : outcome;
}

/** Puts back what a killed process left swapped. The caller holds the lock. It costs nothing when there is nothing. */
export async function undoSwap({ root, workTree }: { root: string; workTree: string }): Promise<Collision[]> {
  const collisions: Collision[] = [];
  for (const file of listJournals(root, workTree).reverse()) {
    // A power cut can leave the journal empty, and that must not hold up every later command.
    const journal = readJson<Journal>(file);
    if (journal && existsSync(workTree)) {
      await using snapshots = await openSnapshots({ root, workTree, runId: journal.runId });
      collisions.push(...(await putBack(snapshots, journal)));
    }
    rmSync(file);
  }
  return collisions;
}

export function describeCollision({ path, merged, copy }: Collision): string {
  const outcome = merged ? 'It now has both edits' : 'It was left as it was written';
  const before = copy ? `the version from before is at ${copy}` : 'before, there was no such file';
  return `${path} was written to while another version stood in for it. ${outcome}; ${before}.`;
}

function describeSwap({ workTree, runId }: Snapshots, writes: Write[]): Journal {
  const parents = new Set(writes.flatMap(({ path }) => parentsOf(path)));
  return {
    runId,
    writes: writes.map((write) => withPermissions(workTree, write)),
    folders: [...parents].filter((folder) => locate(workTree, folder).kind === 'folder'),
  };
}

/** Safe to repeat from any point. An unsaved buffer does not stop it: the editor keeps that, and asks on saving. */
async function putBack(snapshots: Snapshots, { writes, folders }: Journal): Promise<Collision[]> {
  const { workTree } = snapshots;
  const back: Write[] = [];
  const collisions = new Map<string, Collision>();
  for (const write of writes) {
    const { path, expected: before, next: standIn, permissions } = write;
    removeDraft(workTree, path);
    const current = await snapshots.capture(path);
    // A stand-in that was deleted holds no edit to keep.
    const merged = current ? await mergeEntries(snapshots, { base: standIn, ours: current, theirs: before }) : before;
    if (merged !== 'conflict') back.push({ path, expected: current, next: merged, permissions });
    if (merged !== 'conflict' && sameEntry(merged, before)) continue;
    collisions.set(path, { path, merged: merged !== 'conflict', copy: await saveCopy(snapshots, write) });
  }
  const skipped = new Set((await writeFiles(snapshots, back, new Set())).skipped.map(({ path }) => path));
  for (const write of writes.filter(({ path }) => skipped.has(path))) {
    collisions.set(write.path, { path: write.path, merged: false, copy: await saveCopy(snapshots, write) });
  }
  for (const folder of folders) {
    const isGone = locate(workTree, folder).kind === 'absent' && !blockedAbove(workTree, folder);
    if (isGone) mkdirSync(onDisk(workTree, folder), { recursive: true });
  }
  return [...collisions.values()];
}

async function saveCopy({ root, runId, read }: Snapshots, { path, expected }: Write): Promise<string | null> {
  if (!expected) return null;
  const copy = join(rescueFolder(root, runId), expected.id.slice(0, 12), posix.basename(path));
  replaceFile(copy, await read(expected));
  return copy;
}

function swapsFolder(root: string, workTree: string): string {
  return join(viewPaths(storeFolder(root), workTree).folder, 'swaps');
}

/** Outermost first: a swap may run inside another. */
function listJournals(root: string, workTree: string): string[] {
  const folder = swapsFolder(root, workTree);
  return listFolder(folder).map((name) => join(folder, name));
}
