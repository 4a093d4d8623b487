import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Context } from './kind.ts';

const MOST_BYTES = 128 * 1024 * 1024;

/**
 * Call this before the command runs. A file left by an earlier run stays green after the runner dies early, so only
 * one that has been written since counts. Comparing two stats needs no clock, and no mtime that could be forged.
 */
export function watchResultsFile(path: string): Context['readResultsFile'] {
  const stamp = () => statSync(path, { bigint: true, throwIfNoEntry: false });
  let before = stamp();
  return async () => {
    const now = stamp();
    if (!now?.isFile()) return { problem: 'the file was not written' };
    if (before?.ctimeNs === now.ctimeNs) return { problem: 'the file is left over from before this check' };
    if (now.size > MOST_BYTES) return { problem: 'the file is over the limit of 128 MB' };
    before = now;
    return { text: new TextDecoder().decode(await readFile(path)) };
  };
}
