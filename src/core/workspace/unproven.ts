import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Ending } from '../model/events.ts';
import { ifPossible } from '../model/if-possible.ts';
import type { RunState } from '../model/state.ts';
import { listFolder, readJson, writeJson } from '../store/files.ts';
import { readRun } from '../store/journal.ts';
import { runFolder, treeFolder } from '../store/paths.ts';
import { type Baseline, withUserEdits } from './baseline.ts';
import { committedSince, readHead } from './head.ts';
import { coverOf } from './names.ts';
import type { Entries, Snapshot, Snapshots, TreeChange } from './snapshots.ts';

const POSTPONED = 'handover-';

/** Work that no run has proven, left for the next one to judge. This is why running again approves nothing. */
export interface Unproven {
  runId: string;
  /** The baseline's two trees. */
  origin: string;
  checkpoint: string;
  /** The files as the maker left them, and the commit that was checked out then. */
  left: string;
  head: string | null;
  /** When the work began, by the wall clock. */
  since: number;
  /** Ignored paths that the maker made. */
  hidden: string[];
  /** The conditions that the work was meant to meet, and has not. */
  owed?: string[];
  /** By condition, after a pass that nothing explained: the trees on which it had failed. */
  failedOn: Record<string, string[]>;
  /** The person has accepted the work, and with it whatever its tests do now. */
  isAccepted?: boolean;
}

/** A new run's baseline. `paths` are the files in which it differs from the files on disk. */
export interface Inheritance extends Pick<Baseline, 'tree' | 'accepted'>, Pick<Unproven, 'since' | 'hidden'> {
  paths: string[];
}

/** `runId` names a run whose record is its own, because it did not work on the root's files. */
interface Owner {
  root: string;
  runId?: string;
}

export function readUnproven(owner: Owner): Unproven | null {
  return readJson<Unproven>(fileOf(owner));
}

export function writeUnproven(owner: Owner, unproven: Unproven | null): void {
  if (unproven) writeJson(fileOf(owner), unproven);
  else rmSync(fileOf(owner), { force: true });
}

export function ownerOf({ info }: RunState): Owner {
  return { root: info.root, runId: info.worktree || info.against ? info.runId : undefined };
}

/** Records a run that did not end done. After a kill little more than its journal is `known`. */
export async function recordUnproven(state: RunState, known: Partial<Unproven> & { left: string }): Promise<void> {
  if (!state.origin) return;
  writeUnproven(ownerOf(state), {
    runId: state.info.runId,
    origin: state.origin,
    checkpoint: state.checkpoint ?? state.origin,
    head: await readHead(state.info.root),
    failedOn: {},
    since: Date.now(),
    hidden: [],
    ...known,
  });
}

/**
 * For a run that ends with no last snapshot. A copy stays as it is. In the root, the next command takes that snapshot,
 * or the maker's unproven edits would pass for the person's.
 */
export function postponeRecord({ info: { root, runId, worktree }, copy }: RunState): Pick<Ending, 'landing'> {
  const folder = copy?.path ?? worktree;
  if (folder) {
    if (!existsSync(folder)) return { landing: { result: 'nothing', summary: 'The worktree was deleted.' } };
    return { landing: { result: 'failed', summary: `The work is still in ${folder}.` } };
  }
  // An empty file, which even a full disk has room for. Without it, the run must still get its ending.
  ifPossible(() => writeFileSync(join(treeFolder(root), POSTPONED + runId), ''));
  return {};
}

/** For the holder of the root's lock, before it reads what earlier runs left unproven. */
export async function completePostponedRecords({ root, take }: Snapshots): Promise<void> {
  for (const name of listFolder(treeFolder(root)).filter((each) => each.startsWith(POSTPONED))) {
    const state = readRun(runFolder(root, name.slice(POSTPONED.length)));
    if (state) await recordUnproven(state, { left: (await take()).tree });
    rmSync(join(treeFolder(root), name));
  }
}

/**
 * The earlier run's baseline, with what the person has done since: their edits as patches, and each file that they have
 * committed as a whole. `isOnDisk` is false for work that never reached their folder, which no commit can have taken in.
 */
export async function inherit(
  snapshots: Snapshots,
  files: Snapshot,
  earlier: Unproven | null,
  isOnDisk = true,
): Promise<Inheritance> {
  if (!earlier) return { tree: files.tree, accepted: files.tree, paths: [], since: Date.now(), hidden: [] };
  const { edits, hidden } = await sinceLeft(snapshots, files, earlier);
  const committed = isOnDisk ? await committedSince(snapshots.root, earlier.head) : new Set();

  const rewind = async (to: string) => {
    const work = (await snapshots.compare(to, earlier.left)).filter(({ path }) => !committed.has(path));
    const entries: Entries = new Map(work.map(({ path, before }) => [path, before]));
    const withoutWork = await snapshots.overlay(files.tree, entries);
    return withUserEdits(
      snapshots,
      withoutWork,
      edits.filter(({ path }) => entries.has(path)),
    );
  };
  const [tree, accepted] = [await rewind(earlier.origin), await rewind(earlier.checkpoint)];
  const paths = await snapshots.changedPaths(tree, files.tree);
  const since = Object.keys(earlier.failedOn).length > 0 ? earlier.since : Date.now();
  return { tree, accepted, paths, since, hidden };
}

/** What the person has edited since the maker left, and what of the maker's is ignored by now. */
async function sinceLeft(snapshots: Snapshots, files: Snapshot, earlier: Unproven) {
  const edits: TreeChange[] = [];
  const hidden = [...earlier.hidden];
  const ignored = new Set(files.ignored);
  for (const change of await snapshots.compare(earlier.left, files.tree)) {
    // A rule that the maker wrote takes effect only now, and its file seems to have been deleted.
    const cover = change.after ? undefined : coverOf(ignored, change.path);
    if (cover && (await snapshots.capture(change.path))?.id === change.before?.id) hidden.push(cover);
    else edits.push(change);
  }
  return { edits, hidden };
}

function fileOf({ root, runId }: Owner): string {
  return join(runId ? runFolder(root, runId) : treeFolder(root), 'unfinished.json');
}
