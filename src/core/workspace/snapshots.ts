import { existsSync } from 'node:fs';
import { Refusal } from '../model/refusal.ts';
import { oneAtATime } from '../process/queue.ts';
import { locate, PLAIN, readFromDisk } from './disk.ts';
import { explainFullDisk, orNull } from './git.ts';
import { openLedger, readLedger } from './ledger.ts';
import { type Mtimes, trackMtimes } from './mtimes.ts';
import { prepareStore, storeFolder } from './objects/layout.ts';
import { dropDamagedObjects } from './objects/repair.ts';
import { type Entries, type Entry, overlayTree, treeCache } from './objects/trees.ts';
import { connectStore, type SnapshotReader } from './reader.ts';
import { readRepository } from './repository.ts';
import type { ScanRules } from './scan/changed-paths.ts';
import { excludeRules, trackUnignored } from './scan/excludes.ts';
import { type Snapshot, startScanner } from './scan/scanner.ts';
import { openView, viewPaths } from './scan/view.ts';

export type { Entries, Entry, TreeChange } from './objects/trees.ts';
export type { Snapshot } from './scan/scanner.ts';

/** The store, open for one work tree. What goes into it is kept for as long as the run is. */
export interface Snapshots extends SnapshotReader, AsyncDisposable {
  root: string;
  workTree: string;
  runId: string | null;
  /** The commit that was checked out when the store was opened. */
  head: string | null;
  mtimes: Mtimes;
  take(): Promise<Snapshot>;
  /** One file as it is on disk now, ignored or not. `null` if there is none, or it is too large or unreadable. */
  capture(path: string): Promise<Entry | null>;
  store(bytes: Buffer | string, mode?: string): Promise<Entry>;
  /** The snapshot that `tree` would be with these entries. */
  overlay(tree: string, entries: Entries): Promise<string>;
  close(): Promise<void>;
}

export interface SnapshotsOptions {
  root: string;
  workTree?: string;
  /** `null` outside a run: what is stored then lasts a day at least. */
  runId: string | null;
  /** The snapshot is no part of the run: it goes by today's ignore rules, and nothing will be restored from it. */
  onlyToCompare?: boolean;
  /** Use the index of this other work tree, to read `workTree` without its lock. */
  indexOf?: string;
}

const ATTEMPTS = 3;

/** The caller holds the work tree's lock. Nothing here writes to the user's repository. */
export async function openSnapshots(options: SnapshotsOptions): Promise<Snapshots> {
  const { root, workTree = root, runId, onlyToCompare, indexOf = workTree } = options;
  const store = storeFolder(root);
  const repository = await readRepository(workTree);
  const head = repository?.head ?? null;
  const prepare = () => prepareStore(store, repository?.objectFormat ?? 'sha1');
  await explained(prepare);
  const { reader, database, close: disconnect } = connectStore(store);
  const overlays = treeCache<string>();
  const ledger = runId === null ? null : openLedger(store, runId);
  const earlier = runId === null ? [] : readLedger(store, runId).snapshots;
  const mtimes = trackMtimes(workTree);
  const rules = excludeRules(workTree, repository);
  const unignored = trackUnignored(viewPaths(store, workTree).folder, head);
  const ignoredAtStart = new Set(earlier[0]?.ignored ?? unignored.fromEarlierRuns);
  const scope: ScanRules = {
    workTree,
    repository,
    rules,
    alwaysRecorded: new Set(),
    ignoredAtStart,
    noLongerIgnored: new Set(),
  };
  let isFirst = earlier.length === 0;
  let latest = onlyToCompare ? undefined : earlier.at(-1)?.tree;
  let scan: (() => Promise<Snapshot>) | undefined;
  const inOrder = oneAtATime();

  async function start(attempt: number): Promise<() => Promise<Snapshot>> {
    if (attempt > 1) prepare();
    const discard = attempt === ATTEMPTS;
    const view = openView({ store, workTree, indexOf, database, repository, discard });
    if (discard) await dropDamagedObjects(store);
    const recorded = latest ? await orNull(reader.entries(latest)) : null;
    scope.alwaysRecorded = new Set([...(repository?.tracked ?? []), ...(recorded?.keys() ?? [])]);
    if (!onlyToCompare) await view.verify();
    return startScanner(view, scope, mtimes);
  }

  /** A file that changes while it is read fails one attempt. What fails twice is taken for damage to the store. */
  async function take(attempt = 1): Promise<Snapshot> {
    try {
      scan ??= await start(attempt);
      const snapshot = await scan();
      if (isFirst) {
        scope.ignoredAtStart = new Set(snapshot.ignored);
        ledger?.noteHead(head);
      }
      isFirst = false;
      latest = snapshot.tree;
      ledger?.note(snapshot);
      if (ledger && !onlyToCompare) unignored.save(scope.noLongerIgnored);
      return snapshot;
    } catch (error) {
      scan = undefined;
      if (attempt === ATTEMPTS || explainFullDisk(error) instanceof Refusal || !existsSync(workTree)) throw error;
      await close();
      return take(attempt + 1);
    }
  }

  function close(): Promise<void> {
    overlays.clear();
    return disconnect();
  }

  async function storeBytes(bytes: Buffer | string, mode = PLAIN): Promise<Entry> {
    const id = await database.write(Buffer.from(bytes));
    ledger?.keep(id);
    return { mode, id };
  }

  async function capture(path: string): Promise<Entry | null> {
    const found = locate(workTree, path);
    if (found.kind !== 'file') return null;
    const { content, mode } = readFromDisk(workTree, path, found.stats);
    return storeBytes(content, mode);
  }

  async function overlay(tree: string, entries: Entries): Promise<string> {
    const write = () => overlayTree(store, tree, entries);
    const id = entries.size === 0 ? tree : await overlays.get(JSON.stringify([tree, ...entries]), write);
    ledger?.keep(id);
    return id;
  }

  return {
    ...reader,
    root,
    workTree,
    runId,
    head,
    mtimes,
    take: () => inOrder(() => explained(take)),
    capture: (path) => explained(() => capture(path)),
    store: (bytes, mode) => explained(() => storeBytes(bytes, mode)),
    overlay: (tree, entries) => explained(() => overlay(tree, entries)),
    close: () => inOrder(close),
    [Symbol.asyncDispose]: () => inOrder(close),
  };
}

async function explained<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw explainFullDisk(error);
  }
}
