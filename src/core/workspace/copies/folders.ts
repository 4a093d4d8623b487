import { chmodSync, lstatSync, type PathLike, readdirSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { errorCode } from '../../store/files.ts';
import { onDisk } from '../disk.ts';
import { decodeName } from '../names.ts';

const OUT_OF_REACH = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM']);
const LONGEST_BLOCK_MS = 50;

/**
 * Visits everything under `top`, a folder before what it holds, and follows no link. `visit` says whether to enter a
 * folder. What vanishes meanwhile or cannot be read is passed over.
 */
export async function walk(
  top: string,
  visit: (path: string, stats: Stats) => boolean,
  signal?: AbortSignal,
): Promise<void> {
  const pause = pacer(signal);
  const folders = [''];
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    for (const name of rawNamesIn(top, folder)) {
      const path = folder + name;
      const stats = ifReachable(() => lstatSync(onDisk(top, path)));
      if (stats && visit(path, stats) && stats.isDirectory()) folders.push(`${path}/`);
    }
    await pause();
  }
}

export function rawNamesIn(top: string, folder: string): string[] {
  return ifReachable(() => readdirSync(onDisk(top, folder), 'buffer'))?.map(decodeName) ?? [];
}

export function ifReachable<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (OUT_OF_REACH.has(errorCode(error))) return undefined;
    throw error;
  }
}

/** Blocking calls are several times quicker on small files. Awaiting this between them lets timers and a cancel through. */
export function pacer(signal?: AbortSignal): () => Promise<void> {
  let pausedAt = Date.now();
  return async () => {
    signal?.throwIfAborted();
    if (Date.now() - pausedAt < LONGEST_BLOCK_MS) return;
    await setImmediate();
    pausedAt = Date.now();
  };
}

/** Also removes the read-only folders that Go and Bazel leave. */
export async function removeAll(path: PathLike): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    const top = path.toString();
    if (makeWritable(top, lstatSync(top))) await walk(top, (inner, stats) => makeWritable(onDisk(top, inner), stats));
    await remove();
  });
}

/** Says whether it is a folder. */
export function makeWritable(path: PathLike, stats: Stats): boolean {
  if (stats.isDirectory() && (stats.mode & 0o700) !== 0o700) chmodSync(path, stats.mode | 0o700);
  return stats.isDirectory();
}

/** Differs once a file has been written to, replaced, or given other permissions. */
export function stampOf({ size, mtimeMs, ctimeMs, mode }: Stats): string {
  return `${size} ${Math.round(mtimeMs * 1000)} ${Math.round(ctimeMs * 1000)} ${mode}`;
}
