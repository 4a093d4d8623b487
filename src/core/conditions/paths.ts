import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Condition } from '../loop/schema.ts';
import { slashed } from '../process/slashed.ts';
import type { Site } from './kind.ts';

/** Where a condition's command runs, and what its paths are relative to. */
export function folderOf(condition: Condition, { folder }: Pick<Site, 'folder'>): string {
  return resolve(folder, condition.cwd ?? '.');
}

/** A path as the journal and the snapshots spell it, or `undefined` if it lies outside the root. */
export function pathInRoot(root: string, ...segments: string[]): string | undefined {
  const path = relative(root, resolve(...segments));
  return path.split(sep)[0] === '..' || isAbsolute(path) ? undefined : slashed(path);
}
