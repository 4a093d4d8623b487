import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { lastSnapshot, type RunState } from '../model/state.ts';
// biome-ignore lint/style/noRestrictedImports: The guard still owns what is inherited.
import type { Guard } from '../proof/base.ts';
import { readJson, writeJson } from '../store/files.ts';
import { runFolder, treeFolder } from '../store/paths.ts';
import { committedSince, readHead } from './head.ts';
import { coverOf } from './names.ts';
import type { Snapshot, Snapshots } from './snapshots.ts';

/** Work that no run has proven, left for the next one to judge. This is why running again launders nothing. */
export interface Unfinished extends Pick<Guard, 'origin' | 'checkpoint' | 'seen' | 'failedOn' | 'since'> {
  runId: string;
  /** The files as the maker left them, and the commit that was checked out then. */
  left: string;
  head: string | null;
  /** Ignored paths that the maker made. */
  hidden: string[];
  /** The conditions that the work was meant to meet, and has not. */
  owed?: string[];
}

export type Inheritance = Omit<Unfinished, 'left' | 'head' | 'runId'> & { runId?: string; paths: string[] };

/** `worktreeRun` names a run whose work stayed in its own worktree. Without it, this is about the root's own files. */
export interface Owner {
  root: string;
  worktreeRun?: string;
}

export function readUnfinished(owner: Owner): Unfinished | null {
  return readJson<Unfinished>(fileOf(owner));
}

export function writeUnfinished(owner: Owner, unfinished: Unfinished | null): void {
  if (unfinished) writeJson(fileOf(owner), unfinished);
  else rmSync(fileOf(owner), { force: true });
}

export function ownerOf({ info }: RunState): Owner {
  return { root: info.root, worktreeRun: info.worktree ? info.runId : undefined };
}

/** Records a run that did not end done. After a kill only its journal is left, and `known` is empty. */
export async function recordUnfinished(run: { state: RunState; snapshots: Snapshots; known?: Partial<Unfinished> }) {
  const { state, snapshots, known } = run;
  const left = known?.left ?? lastSnapshot(state);
  if (!state.origin || !left) return;
  writeUnfinished(ownerOf(state), {
    runId: state.info.runId,
    origin: state.origin,
    checkpoint: state.checkpoint ?? state.origin,
    left,
    head: await readHead(snapshots.workTree),
    seen: null,
    failedOn: {},
    since: Date.now(),
    hidden: [],
    ...known,
  });
}

/** A new run's starting point: the earlier one's for each file still as the maker left it, and today's for the rest. */
export async function inherit(snapshots: Snapshots, files: Snapshot, earlier: Unfinished | null): Promise<Inheritance> {
  const start = files.tree;
  const fresh = { origin: start, checkpoint: start, paths: [], seen: {}, failedOn: {}, since: Date.now(), hidden: [] };
  if (!earlier) return fresh;
  const { runId, left, failedOn } = earlier;
  const { edited, hidden } = await sinceLeft(snapshots, files, earlier);
  const committed = await committedSince(snapshots.workTree, earlier.head);

  const rewind = async (to: string) => {
    const changes = await snapshots.compare(to, left);
    const kept = changes.filter(({ path }) => !edited.has(path) && !committed.has(path));
    const tree = await snapshots.overlay(start, new Map(kept.map(({ path, before }) => [path, before])));
    return { tree, paths: kept.map(({ path }) => path), isWhole: kept.length === changes.length };
  };
  const { tree: origin, paths, isWhole } = await rewind(earlier.origin);
  const { tree: checkpoint } = await rewind(earlier.checkpoint);
  // With nothing inherited, the first check shows the originals. Otherwise what is known of them lasts until an edit.
  const stillKnown = edited.size === 0 && isWhole ? earlier.seen : null;
  const seen = paths.length + hidden.length === 0 ? {} : stillKnown;
  const since = Object.keys(failedOn).length > 0 ? earlier.since : fresh.since;
  return { runId, origin, checkpoint, paths, seen, failedOn, since, hidden };
}

/** What the person has edited since the maker left, and what of the maker's is out of git's sight by now. */
async function sinceLeft(snapshots: Snapshots, files: Snapshot, earlier: Unfinished) {
  const edited = new Set<string>();
  const hidden = [...earlier.hidden];
  const ignored = new Set(files.ignored);
  for (const { path, before, after } of await snapshots.compare(earlier.left, files.tree)) {
    // A rule that the maker wrote takes effect only now, and its file seems to have been deleted.
    const cover = after ? undefined : coverOf(ignored, path);
    if (cover && (await snapshots.capture(path))?.id === before?.id) hidden.push(cover);
    else edited.add(path);
  }
  return { edited, hidden };
}

function fileOf({ root, worktreeRun }: Owner): string {
  return join(worktreeRun ? runFolder(root, worktreeRun) : treeFolder(root), 'unfinished.json');
}
