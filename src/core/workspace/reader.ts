import type { Changes } from '../model/changes.ts';
import { coverOf } from './names.ts';
import { openDatabase } from './objects/database.ts';
import { openDiffs, type PatchOptions, readPatch } from './objects/diffs.ts';
import { storeFolder } from './objects/layout.ts';
import { type Entry, listTree, type TreeChange, treeCache } from './objects/trees.ts';

export interface SnapshotReader {
  /** Every path that differs. A rename is one path gone and one new. */
  compare(from: string, to: string): Promise<TreeChange[]>;
  changedPaths(from: string, to: string): Promise<string[]>;
  summarize(from: string, to: string): Promise<Changes>;
  patch(from: string, to: string, options?: PatchOptions): Promise<{ text: string; truncated: boolean }>;
  /** The files of a snapshot: all of them, or those at or under `paths`. */
  entries(tree: string, paths?: string[]): Promise<Map<string, Entry>>;
  read(entry: Entry): Promise<Buffer>;
  readFile(tree: string, path: string): Promise<Buffer | null>;
}

const IDLE_MS = 1000;

/** Needs no lock and no closing, and works while a run is live and after its worktree is gone. */
export function readSnapshots(root: string): SnapshotReader {
  return connectStore(storeFolder(root), IDLE_MS).reader;
}

/** A reader, and what those who also write need beside it. After `close` it starts afresh when it is next used. */
export function connectStore(store: string, idleMs?: number) {
  const database = openDatabase(store, idleMs);
  const diffs = openDiffs(store, idleMs);
  const listings = treeCache<ReadonlyMap<string, Entry>>();
  const filesOf = (tree: string) => listings.get(tree, () => listTree(store, tree));

  async function entries(tree: string, paths?: string[]): Promise<Map<string, Entry>> {
    if (!paths) return new Map(await filesOf(tree));
    if (paths.length === 0) return new Map();
    const wanted = new Set(paths.map((path) => path.replace(/\/$/, '')).flatMap((path) => [path, `${path}/`]));
    return new Map([...(await filesOf(tree))].filter(([path]) => coverOf(wanted, path)));
  }

  async function readFile(tree: string, path: string): Promise<Buffer | null> {
    const entry = (await filesOf(tree)).get(path);
    return entry ? database.read(entry.id) : null;
  }

  async function close(): Promise<void> {
    listings.clear();
    await Promise.all([database.close(), diffs.close()]);
  }

  const reader: SnapshotReader = {
    compare: diffs.compare,
    changedPaths: async (from, to) => (await diffs.compare(from, to)).map(({ path }) => path),
    summarize: diffs.summarize,
    patch: (from, to, options = {}) => readPatch(store, from, to, options),
    entries,
    read: (entry) => database.read(entry.id),
    readFile,
  };
  return { reader, database, close };
}
