import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { listSome } from '../model/format.ts';
import { errorCode, readJson, writeJson } from '../store/files.ts';
import { runFolder } from '../store/paths.ts';
import { examine, locate, readFromDisk, versionStamp } from './disk.ts';
import { filesUnder, isEnvFile, isGenerated } from './ignored-files.ts';
import { sameEntry } from './objects/trees.ts';
import type { Entry, Snapshot, Snapshots } from './snapshots.ts';

/** An ignored file of the person's that a run keeps. Its bytes are in the store but in no tree, so no diff has them. */
interface KeptFile {
  path: string;
  latest: Entry | null;
  /** Of the file when it was last read. */
  stamp: string;
  permissions: number;
  /** Set once a maker has deleted or changed it, with the file as it was until then. */
  damage?: { turn: number; before: Entry; permissions: number; inDoubt: boolean };
}

/** A maker's turn, and whether a file's change in it was the maker's. */
interface Suspect {
  turn: number;
  verdictOn(path: string): 'maker' | 'doubt' | 'other';
}

const MOST_KEPT = { files: 500, bytes: 64 * 1024 * 1024 };
/** How many entries of ignored folders are looked at to choose from. */
const MOST_SEEN = 10_000;
const DATABASE = /\.(db|sqlite3?|duckdb)(-wal|-journal)?$/;

/** Keeps the ignored files that no tool can make again, as far as there is room: `.env` files, databases, then the smallest. */
export async function keepIgnoredFiles(snapshots: Snapshots, { ignored }: Snapshot): Promise<void> {
  const { root, runId } = snapshots;
  const rank = (path: string) => (isEnvFile(path) ? 0 : DATABASE.test(path) ? 1 : ignored.includes(path) ? 2 : 3);
  const candidates = filesUnder(root, ignored, MOST_SEEN).flatMap((path) => {
    const found = examine(root, path);
    return found.kind === 'file' ? [{ path, rank: rank(path), stats: found.stats }] : [];
  });
  const kept: KeptFile[] = [];
  let room = MOST_KEPT.bytes;
  for (const { path, stats } of candidates.sort((a, b) => a.rank - b.rank || a.stats.size - b.stats.size)) {
    if (stats.size > room || kept.length === MOST_KEPT.files) continue;
    room -= stats.size;
    kept.push(await readKept(snapshots, path, stats));
  }
  if (runId && kept.length > 0) writeJson(fileOf(root, runId), kept);
}

/** Reads again the kept files that have changed in the person's folder. Gives notices about what a `suspect` did to them. */
export async function reviewKeptFiles(snapshots: Snapshots, suspect?: Suspect): Promise<string[]> {
  const { root, runId } = snapshots;
  if (!runId) return [];
  const files = readKeptFiles(root, runId);
  const damaged = { deleted: [] as string[], changed: [] as string[] };
  let hasNews = false;
  for (const file of files) {
    const { path, latest: before, permissions } = file;
    const found = locate(root, path);
    if (file.stamp === (found.kind === 'file' ? versionStamp(found.stats) : '')) continue;
    hasNews = true;
    Object.assign(
      file,
      found.kind === 'file' ? await readKept(snapshots, path, found.stats) : { latest: null, stamp: '' },
    );
    const verdict = suspect?.verdictOn(path);
    if (!suspect || verdict === 'other' || !before || sameEntry(before, file.latest)) continue;
    file.damage ??= { turn: suspect.turn, before, permissions, inDoubt: verdict === 'doubt' };
    damaged[found.kind === 'absent' ? 'deleted' : 'changed'].push(path);
  }
  if (hasNews) writeJson(fileOf(root, runId), files);
  const advice = `\`donewhen restore ${runId} --turn 0\` brings them back.`;
  return Object.entries(damaged).flatMap(([how, paths]) =>
    paths.length > 0 ? `Ignored files were ${how} during the maker's turn: ${listSome(paths, 10)}. ${advice}` : [],
  );
}

/** A notice about what was in the person's folder `before` a turn, is gone after it, and was too large to be kept. */
export function describeLosses({ root, runId }: Snapshots, before: Snapshot): string[] {
  const kept = runId ? readKeptFiles(root, runId) : [];
  const isKept = (path: string) =>
    kept.some((file) => file.path === path || (path.endsWith('/') && file.path.startsWith(path)));
  const lost = [...before.tooLarge, ...before.ignored.filter((path) => !isGenerated(path) && !isKept(path))].filter(
    (path) => examine(root, path).kind === 'absent',
  );
  return lost.length > 0
    ? [`Deleted during the maker's turn, and not kept, so no restore brings it back: ${listSome(lost, 10)}.`]
    : [];
}

export function readKeptFiles(root: string, runId: string): KeptFile[] {
  return readJson<KeptFile[]>(fileOf(root, runId)) ?? [];
}

/** It reads the person's folder, also through the snapshots of a copy. */
async function readKept({ root, store }: Snapshots, path: string, stats: Stats): Promise<KeptFile> {
  const file = { path, stamp: versionStamp(stats), permissions: stats.mode & 0o7777 };
  try {
    const { content, mode } = readFromDisk(root, path, stats);
    return { ...file, latest: await store(content, mode) };
  } catch (error) {
    // A running program may delete its file at any moment, or on Windows hold it locked.
    if (!['ENOENT', 'EBUSY', 'EPERM'].includes(errorCode(error))) throw error;
    return { ...file, latest: null };
  }
}

function fileOf(root: string, runId: string): string {
  return join(runFolder(root, runId), 'kept-files.json');
}
