import { constants, copyFileSync, rmSync, type Stats, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import { GIB, heaviest, inGib, onDisk } from '../disk.ts';
import { DRAFT_NAME } from '../scan/excludes.ts';

type Files = [path: string, stats: Stats][];

const MOST_COPIED_BYTES = 5 * GIB;
/** Left for the builds in the copy, and for the run's own records. */
const SPARE_BYTES = GIB / 4;
const BLOCK_BYTES = 4096;

/** Refuses, before anything is written, an update that would take minutes or fill the disk. */
export function refuseIfTooLarge(source: string, copy: string, mirrored: Files, recorded: Files): void {
  const { bavail, bsize } = statfsSync(copy);
  const free = Math.max(0, bavail * bsize - SPARE_BYTES);
  const fits = (copied: Files) => bytesOf(copied) <= MOST_COPIED_BYTES && bytesOf(copied) + bytesOf(recorded) <= free;
  if (fits(mirrored) || (fits([]) && canClone(source, copy, mirrored))) return;
  if (bytesOf(mirrored) > MOST_COPIED_BYTES) {
    const [top] = heaviest(
      mirrored.map(([path, { size }]) => [path, size]),
      (path) => path.replace(/\/.*/s, '/'),
    );
    const sizes = `${inGib(bytesOf(mirrored))}, most of it in ${top}`;
    throw new Refusal('no-copy', `its ignored files take ${sizes}, and the limit is ${inGib(MOST_COPIED_BYTES)}`);
  }
  const needed = inGib(bytesOf(mirrored) + bytesOf(recorded) + SPARE_BYTES);
  throw new Refusal('no-copy', `a copy needs ${needed}, and the disk of ${copy} has ${inGib(bavail * bsize)} free`);
}

function bytesOf(files: Files): number {
  return files.reduce((bytes, [, { size }]) => bytes + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES, 0);
}

/** A clone shares its blocks with the original, so its size costs neither time nor space. */
function canClone(source: string, copy: string, files: Files): boolean {
  const [path] = files.reduce((a, b) => (b[1].size > a[1].size ? b : a));
  const trial = join(copy, DRAFT_NAME);
  try {
    copyFileSync(onDisk(source, path), trial, constants.COPYFILE_FICLONE_FORCE);
    return true;
  } catch {
    return false;
  } finally {
    rmSync(trial, { force: true });
  }
}
