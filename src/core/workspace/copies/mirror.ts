import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readFileSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { readJson, writeJson } from '../../store/files.ts';
import { EXECUTABLE, LINK, onDisk } from '../disk.ts';
import { trackMtimes } from '../mtimes.ts';
import { decodeName } from '../names.ts';
import type { Snapshots } from '../snapshots.ts';
import type { Contents, Recorded } from './contents.ts';
import { ifReachable, makeWritable, pacer, removeAll, stampOf, walk } from './folders.ts';
import { makeLink, mirroredTarget, slotOf } from './links.ts';
import { mayHoldPaths, type Relocation } from './relocate.ts';
import { refuseIfTooLarge } from './space.ts';
import { movePnpMap, PNP_MAP } from './yarn.ts';

interface Job {
  copy: string;
  source: Snapshots;
  contents: Contents;
  relocate: Relocation;
  /** A build folder outside the copy has seen its earlier versions, so no file may go back in time. */
  hasOuterBuild: boolean;
  signal: AbortSignal;
  onProgress(done: number, total: number): void;
}

/**
 * For each file of the copy: its path, what it was made from, and its stamp once it was made. Whatever else writes to
 * it, an update that was killed included, leaves it with another stamp.
 */
type Stamps = [path: string, version: string, stamp: string][];

const READ_AHEAD = 64;

/** Writes what the copy lacks of `contents`, and removes everything else. Gives the copy's size in bytes. */
export async function mirror(job: Job): Promise<number> {
  const { copy, source, contents, signal } = job;
  const saved = readStamps(copy);
  const present = await removeExtras(job);
  const originOf = origins(source);
  const stamps: Stamps = [];
  let size = 0;

  function note(path: string, version: string, stats = lstatSync(onDisk(copy, path))): void {
    stamps.push([path, version, stampOf(stats)]);
    size += stats.size;
  }

  function isCurrent(path: string, version: string): boolean {
    const [row, stats] = [saved.get(path), present.get(path)];
    if (!stats || row?.[1] !== version || row[2] !== stampOf(stats)) return false;
    note(path, version, stats);
    return true;
  }

  const mirrored = [...contents.mirrored].filter(([path, stats]) => !isCurrent(path, originOf(path, stats)));
  const recorded = [...contents.recorded].filter(([path, file]) => file.differs || !isCurrent(path, versionOf(file)));
  const originals = recorded.flatMap(([path, { original }]): [string, Stats][] => (original ? [[path, original]] : []));
  refuseIfTooLarge(source.workTree, copy, mirrored, originals);

  const total = stamps.length + mirrored.length + recorded.length;
  const pause = pacer(signal);
  const makeRoom = (path: string) => {
    job.onProgress(stamps.length, total);
    // A write in place would go through a link, or into a file that has a second name.
    if (present.has(path)) rmSync(onDisk(copy, path));
    return pause();
  };
  try {
    for (const folder of contents.folders)
      if (!present.has(folder)) mkdirSync(onDisk(copy, folder), { recursive: true });
    for (const [path, stats] of mirrored) {
      await makeRoom(path);
      ifReachable(() => {
        copyIgnored(source.workTree, path, stats, onDisk(copy, path), job.relocate);
        note(path, originOf(path, stats));
      });
    }
    const timeFor = chooseTimes(job, present);
    for (let start = 0; start < recorded.length; start += READ_AHEAD) {
      const batch = recorded.slice(start, start + READ_AHEAD);
      const read = batch.map(async ([path, file]) => ({ path, file, bytes: await source.read(file.entry) }));
      for (const { path, file, bytes } of await Promise.all(read)) {
        await makeRoom(path);
        writeRecorded(job, path, file, bytes);
        const time = timeFor(path, file);
        lutimesSync(onDisk(copy, path), time, time);
        note(path, versionOf(file));
      }
    }
  } finally {
    if (mirrored.length + recorded.length > 0) writeJson(stampsFile(copy), stamps);
  }
  return size;
}

export function readStamps(copy: string): Map<string, Stamps[number]> {
  return new Map((readJson<Stamps>(stampsFile(copy)) ?? []).map((row) => [row[0], row]));
}

function stampsFile(copy: string): string {
  return join(slotOf(copy), 'stamps.json');
}

/** Gives what is left. */
async function removeExtras({ copy, contents, signal }: Job): Promise<Map<string, Stats>> {
  const { folders, recorded, mirrored } = contents;
  const present = new Map<string, Stats>();
  const extras: string[] = [];
  const visit = (path: string, stats: Stats) => {
    const isWanted = stats.isDirectory() ? folders.has(path) : recorded.has(path) || mirrored.has(path);
    if (isWanted) present.set(path, stats);
    else extras.push(path);
    return isWanted && makeWritable(onDisk(copy, path), stats);
  };
  await walk(copy, visit, signal);
  for (const path of extras) await removeAll(onDisk(copy, path));
  return present;
}

/** A file that another copy only passes on keeps its version, so that a change of source does not write it again. */
function origins({ workTree, root }: Snapshots): (path: string, stats: Stats) => string {
  const theirs = workTree === root ? undefined : readStamps(workTree);
  return (path, stats) => {
    const [row, stamp] = [theirs?.get(path), stampOf(stats)];
    return row?.[2] === stamp ? row[1] : stamp;
  };
}

/** The source's time is part of it, because the copy's file follows that too. */
function versionOf({ entry, original, differs }: Recorded): string {
  return `${entry.id} ${entry.mode} ${differs || original?.mtimeMs}`;
}

/**
 * Build outputs come from the source with their times, and so does each file that is as in the source: what is built
 * there is built here. A file that differs is written at each update, with a time after any build of another version.
 */
function chooseTimes({ copy, hasOuterBuild }: Job, present: Map<string, Stats>) {
  const mtimes = trackMtimes(copy);
  return (path: string, { original, differs }: Recorded): number => {
    if (original && !differs && !hasOuterBuild) return original.mtimeMs / 1000;
    const [newest] = [original ?? [], present.get(path) ?? []].flat().sort((a, b) => b.mtimeMs - a.mtimeMs);
    // Only Python goes by whole seconds. Elsewhere a time in the next second would have make warn of clock skew.
    if (path.endsWith('.py')) return mtimes.next(path, newest);
    return (Math.max(Date.now(), newest?.mtimeMs ?? 0) + 1) / 1000;
  };
}

/** Creates `to` as a copy of a file or link of `workTree`, with its times, and with the paths in it relocated. */
export function copyIgnored(workTree: string, path: string, stats: Stats, to: Buffer, relocate: Relocation): void {
  const from = onDisk(workTree, path);
  if (stats.isSymbolicLink()) makeLink(mirroredTarget(workTree, path, relocate), to, from);
  else if (PNP_MAP.test(path))
    writeFileSync(to, movePnpMap(readFileSync(from, 'utf8'), dirname(join(workTree, path)), relocate), {
      mode: stats.mode,
    });
  else if (mayHoldPaths(path, stats.size)) writeFileSync(to, relocate.bytes(readFileSync(from)), { mode: stats.mode });
  // Without `EXCL` the new file is first truncated, which makes ext4 write it out when it is closed.
  else copyFileSync(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  lutimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

function writeRecorded({ copy, source }: Job, path: string, { entry, original, differs }: Recorded, bytes: Buffer) {
  const file = onDisk(copy, path);
  if (entry.mode === LINK) return makeLink(decodeName(bytes), file, onDisk(source.workTree, path));
  writeFileSync(file, bytes, { mode: entry.mode === EXECUTABLE ? 0o777 : 0o666 });
  if (original?.isFile() && !differs) chmodSync(file, original.mode);
}
