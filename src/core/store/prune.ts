import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible } from '../model/if-possible.ts';
import { listFolder, namesIn, readJson, writeJson } from './files.ts';
import { readRecord } from './history.ts';
import { unfinishedRuns } from './lock/holders.ts';
import { runsFolder, treeFolder } from './paths.ts';

/** For each repository. */
const KEEP = { runs: 5000, days: 365, bytes: 2 * 1024 ** 3 };
const DAY_MS = 86_400_000;

/** What pruning needs to know of a run. It cannot change once the run is over, so it is worked out once. */
interface RunFacts {
  bytes: number;
  startedMs: number;
  folder: string | null;
  blocked: boolean;
  continues: string | null;
}

/**
 * Removes the oldest runs beyond the limits and returns their ids. It keeps runs that are live or await recovery,
 * blocked ones that nobody has followed up, and each folder's latest.
 */
export function pruneRuns(root: string, keep = KEEP): string[] {
  const folder = runsFolder(root);
  const cacheFile = join(treeFolder(root), 'sizes.json');
  const known = readJson<Record<string, RunFacts>>(cacheFile) ?? {};
  const runIds = listFolder(folder).reverse();
  const unfinished = unfinishedRuns(root);

  const kept: Record<string, RunFacts> = {};
  const removed: string[] = [];
  const followedUp = new Set<string | null>();
  const folders = new Set<string | null>([null]);
  let bytes = 0;
  for (const [index, runId] of runIds.entries()) {
    const facts = known[runId] ?? measure(join(folder, runId));
    bytes += facts.bytes;
    const isOverLimit = index >= keep.runs || bytes > keep.bytes || Date.now() - facts.startedMs > keep.days * DAY_MS;
    const isNeeded = unfinished.has(runId) || !folders.has(facts.folder) || (facts.blocked && !followedUp.has(runId));
    folders.add(facts.folder);
    followedUp.add(facts.continues);
    if (isOverLimit && !isNeeded) removed.push(runId);
    else if (!unfinished.has(runId)) kept[runId] = facts;
  }

  for (const runId of removed) rmSync(join(folder, runId), { recursive: true, force: true, maxRetries: 2 });
  if (runIds.length > 0) writeJson(cacheFile, kept);
  return removed;
}

function measure(runFolder: string): RunFacts {
  const record = readRecord(runFolder, false);
  return {
    bytes: bytesUnder(runFolder),
    startedMs: record ? Date.parse(record.startedAt) : Date.now(),
    folder: record?.folder ?? null,
    blocked: record?.outcome === 'blocked',
    continues: record?.continues ?? null,
  };
}

function bytesUnder(path: string): number {
  // Another run may be pruning too.
  const stats = ifPossible(() => lstatSync(path));
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return namesIn(path).reduce((sum, name) => sum + bytesUnder(join(path, name)), 0);
}
