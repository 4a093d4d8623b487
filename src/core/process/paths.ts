import { isAbsolute, relative, resolve, sep } from 'node:path';

/** A path as the journal and the snapshots spell it, or `undefined` if it lies outside the root. */
export function pathInRoot(root: string, ...segments: string[]): string | undefined {
  const path = relative(root, resolve(...segments));
  return path.split(sep)[0] === '..' || isAbsolute(path) ? undefined : slashed(path);
}

/** A path of this system's as git, globs and the journal spell it. */
export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
