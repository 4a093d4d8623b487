import { lutimesSync, type Stats } from 'node:fs';
import { ifPossible } from '../model/if-possible.ts';
import { locate, onDisk } from './disk.ts';

/**
 * Keeps caches from answering for the wrong version of a file. make, cargo and `tsc -b` rebuild from a source that is
 * newer than their output. Python trusts its bytecode while the source has the same size and the same whole second.
 */
export interface Mtimes {
  /** The time, in seconds, for a new version of `path`: no earlier than now, and in a later second than any before. */
  next(path: string, replaced?: Stats): number;
  /** Gives a later second to each changed Python file whose mtime is in the same second as an earlier version's. */
  advancePythonFiles(changed: string[]): void;
}

export function trackMtimes(workTree: string): Mtimes {
  const latest = new Map<string, number>();
  let previousSnapshot: number | undefined;

  function next(path: string, replaced?: Stats): number {
    const used = Math.max(latest.get(path) ?? 0, (replaced?.mtimeMs ?? 0) / 1000);
    // The fraction keeps rounding, in Node and in the file system, from taking it back into the second before.
    const time = Math.max((Date.now() + 1) / 1000, Math.floor(used) + 1.001);
    latest.set(path, time);
    return time;
  }

  function advancePythonFiles(changed: string[]): void {
    for (const path of changed.filter((path) => path.endsWith('.py'))) {
      const found = locate(workTree, path);
      if (found.kind !== 'file') continue;
      const { stats } = found;
      const time = stats.mtimeMs / 1000;
      const known = latest.get(path);
      if (Math.abs(time - (known ?? 0)) < 1e-4) continue;
      const used = known ?? previousSnapshot;
      latest.set(path, Math.max(time, used ?? 0));
      if (used === undefined || Math.floor(time) > Math.floor(used)) continue;
      // Only a file's owner may set its time.
      ifPossible(() => lutimesSync(onDisk(workTree, path), stats.atime, next(path)));
    }
    previousSnapshot = Date.now() / 1000;
  }

  return { next, advancePythonFiles };
}
