import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Snapshot } from '../../workspace/snapshots.ts';
import type { Guard } from '../base.ts';

const MOST_FILES = 5000;
const GENERATED =
  /(^|\/)(node_modules|\.?venv|dist|build|out|target|obj|coverage|htmlcov|test-results|__pycache__|\.\w*_?cache|\.(git|next|nuxt|tox|nyc_output|turbo|gradle|hypothesis)|[^/]+\.egg-info)\/$|\.(pyc|o|log|tsbuildinfo)$|(^|\/)\.(coverage|\w*cache|DS_Store)$/;

/** Ignored paths that have appeared since the work began and are no tool's usual output. No snapshot shows them. */
export function newlyIgnored(guard: Guard, now: Snapshot): string[] {
  return now.ignored.filter((path) => !guard.ignored.has(path) && !GENERATED.test(path));
}

export function filesUnder(root: string, paths: readonly string[]): string[] {
  const files: string[] = [];
  const queue = [...paths];
  for (const path of queue) {
    if (files.length >= MOST_FILES) break;
    if (GENERATED.test(path)) continue;
    if (!path.endsWith('/')) files.push(path);
    else
      queue.push(...listFolder(join(root, path)).map((entry) => path + entry.name + (entry.isDirectory() ? '/' : '')));
  }
  return files;
}

export function listFolder(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
