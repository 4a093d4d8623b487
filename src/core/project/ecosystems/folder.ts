import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** What a project can be checked and prepared with. Each is a shell command. */
export interface Commands {
  test?: string | undefined;
  lint?: string | undefined;
  types?: string | undefined;
  format?: string | undefined;
  build?: string | undefined;
  coverage?: string | undefined;
  setup?: string | undefined;
}

/** One ecosystem's reading of a folder. It finds nothing in a folder that is not its kind. */
export type Ecosystem = (folder: string, platform: NodeJS.Platform) => Commands;

export function has(folder: string, ...names: string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

/** The folder and those above it, as far as the top of its repository. */
export function upwardsFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder || has(folder, '.git') ? [folder] : [folder, ...upwardsFrom(parent)];
}
