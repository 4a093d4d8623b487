import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Snapshot } from './snapshots.ts';

const GENERATED =
  /(^|\/)(node_modules|\.?venv|dist|build|out|target|obj|coverage|htmlcov|test-results|__pycache__|\.\w*_?cache|\.(git|next|nuxt|tox|nyc_output|turbo|gradle|hypothesis)|[^/]+\.egg-info)\/$|\.(pyc|o|log|tsbuildinfo)$|(^|\/)\.(coverage|\w*cache|DS_Store)$/;

/** Whether an ignored path is some tool's usual output. Folders end in a slash. */
export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

export function isIgnored({ ignored }: Pick<Snapshot, 'ignored'>, path: string): boolean {
  return ignored.some((entry) => entry === path || (entry.endsWith('/') && path.startsWith(entry)));
}

export function filesUnder(root: string, paths: readonly string[]): string[] {
  const files: string[] = [];
  const queue = [...paths];
  for (const path of queue) {
    if (GENERATED.test(path)) continue;
    if (!path.endsWith('/')) files.push(path);
    else
      queue.push(...entriesOf(join(root, path)).map((entry) => path + entry.name + (entry.isDirectory() ? '/' : '')));
  }
  return files;
}

export function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
