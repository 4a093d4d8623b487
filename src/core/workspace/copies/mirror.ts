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
import { readJson, writeJson } from '../../store/files.ts';
import { EXECUTABLE, LINK, onDisk } from '../disk.ts';
import { trackMtimes } from '../mtimes.ts';
import { decodeName } from '../names.ts';
import type { Snapshots } from '../snapshots.ts';
import type { Contents, Recorded } from './contents.ts';
import { ifReachable, makeWritable, pacer, removeAll, stampOf, walk } from './folders.ts';
import { makeLink, mirroredTarget } from './links.ts';
import { mayHoldPaths, type Relocation } from './relocate.ts';
import { refuseIfTooLarge } from './space.ts';

interface Job {
  copy: string;
  stampsFile: string;
  source: Snapshots;
  contents: Contents;
  relocate: Relocation;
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
  const { copy, stampsFile, source, contents, signal } = job;
  const saved = new Map((readJson<Stamps>(stampsFile) ?? []).map((row) => [row[0], row]));
  const present = await removeExtras(job);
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

  const mirrored = [...contents.mirrored].filter(([path, stats]) => !isCurrent(path, stampOf(stats)));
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
        copyIgnored(job, path, stats);
        note(path, stampOf(stats));
      });
    }
    const timeFor = chooseTimes(copy, present);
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
    if (mirrored.length + recorded.length > 0) writeJson(stampsFile, stamps);
  }
  return size;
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

/** The source's time is part of it, since a build there may stem from a version that the file had in between. */
function versionOf({ entry, original, differs }: Recorded): string {
  return `${entry.id} ${entry.mode} ${differs || original?.mtimeMs}`;
}

/**
 * Build outputs come from the source with their times. In a new copy a file that is as in the source has its time from
 * there too, so its build is warm. Any other write gets a time after all builds, which also holds for those that are
 * kept outside the copy. A file that differs from the source's is written at each update, and is the newest of all.
 */
function chooseTimes(copy: string, present: Map<string, Stats>): (path: string, file: Recorded) => number {
  const mtimes = trackMtimes(copy);
  const now = Date.now() + 1;
  return (path, { original, differs }) => {
    if (original && !differs && present.size === 0) return original.mtimeMs / 1000;
    const [newest] = [original ?? [], present.get(path) ?? []].flat().sort((a, b) => b.mtimeMs - a.mtimeMs);
    if (path.endsWith('.py')) return mtimes.next(path, newest);
    return (Math.max(now, original?.mtimeMs ?? 0) + (differs ? 1 : 0)) / 1000;
  };
}

function copyIgnored({ copy, source, relocate }: Job, path: string, stats: Stats): void {
  const [from, to] = [onDisk(source.workTree, path), onDisk(copy, path)];
  if (stats.isSymbolicLink()) makeLink(mirroredTarget(source.workTree, path, relocate), to, from);
  else if (mayHoldPaths(path, stats.size)) writeFileSync(to, relocate.bytes(readFileSync(from)), { mode: stats.mode });
  else copyFileSync(from, to, constants.COPYFILE_FICLONE);
  lutimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

function writeRecorded({ copy, source }: Job, path: string, { entry, original, differs }: Recorded, bytes: Buffer) {
  const file = onDisk(copy, path);
  if (entry.mode === LINK) return makeLink(decodeName(bytes), file, onDisk(source.workTree, path));
  writeFileSync(file, bytes, { mode: entry.mode === EXECUTABLE ? 0o777 : 0o666 });
  if (original?.isFile() && !differs) chmodSync(file, original.mode);
}
