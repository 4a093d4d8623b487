import type { Changes } from '../model/changes.ts';
import type { Span } from '../model/page.ts';
import { blobReader } from './objects/blobs.ts';
import { openDatabase } from './objects/database.ts';
import { openSummaries, type PatchOptions, readPatch, readPatches } from './objects/diffs.ts';
import { storeFolder } from './objects/layout.ts';
import { asFile, type Entry, openTrees, type TreeChange } from './objects/trees.ts';

export interface SnapshotReader {
  /** Every path that differs. A rename is one path gone and one new. */
  compare(from: string, to: string): Promise<TreeChange[]>;
  summarize(from: string, to: string): Promise<Changes>;
  patch(from: string, to: string, options?: PatchOptions): Promise<{ text: string; truncated: boolean }>;
  /** For many spans at a time. One that is missing, or past `maxBytes` for them all, is `undefined`. */
  patches(spans: Span[], maxBytes: number): Promise<(string | undefined)[]>;
  /** The files of a snapshot: all of them, or those at or under `paths`. */
  entries(tree: string, paths?: string[]): Promise<Map<string, Entry>>;
  read(entry: Entry): Promise<Buffer>;
  readFile(tree: string, path: string): Promise<Buffer | null>;
}

type FoundFile = Pick<TreeChange, 'path' | 'after'>;

const IDLE_MS = 1000;

/** Needs no lock and no closing, and works while a run is live and after its worktree is gone. */
export function readSnapshots(root: string): SnapshotReader {
  return connectStore(storeFolder(root), IDLE_MS).reader;
}

/** A reader together with the parts that it is made of, for those who also write. */
export function connectStore(store: string, idleMs?: number) {
  const database = openDatabase(store, idleMs);
  const summaries = openSummaries(store, idleMs);
  const trees = openTrees(database);
  const readBlob = blobReader(database);

  async function filesAt(tree: string, path: string): Promise<FoundFile[]> {
    const entry = await trees.find(tree, path);
    if (!entry) return [];
    return asFile(entry) ? [{ path, after: entry }] : trees.compare(null, entry.id, `${path}/`);
  }

  async function entries(tree: string, paths?: string[]): Promise<Map<string, Entry>> {
    const found: FoundFile[][] = paths ? [] : [await trees.compare(null, tree)];
    for (const path of paths ?? []) found.push(await filesAt(tree, path.replace(/\/$/, '')));
    return new Map(found.flat().flatMap(({ path, after }) => (after ? [[path, after] as const] : [])));
  }

  async function readFile(tree: string, path: string): Promise<Buffer | null> {
    const entry = asFile(await trees.find(tree, path));
    return entry && readBlob(entry.id);
  }

  const reader: SnapshotReader = {
    compare: (from, to) => trees.compare(from, to),
    summarize: summaries.summarize,
    patch: (from, to, options = {}) => readPatch(store, from, to, options),
    patches: (spans, maxBytes) => readPatches(store, spans, maxBytes),
    entries,
    read: (entry) => readBlob(entry.id),
    readFile,
  };
  return { reader, database, trees, sessions: [database, summaries] };
}
