import { sep } from 'node:path';

/** A path of this system's as git, globs and the journal spell it. */
export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
