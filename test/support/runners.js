import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installTools } from './tools.js';

/** Installs the real test runners, linters and package managers of `test/tools/runners`. Returns their `node_modules`. */
export function setUpRunners() {
  return join(installTools('runners', { npmFlags: ['--ignore-scripts'] }), 'node_modules');
}

/**
 * Makes them the `node_modules` of a scratch project, and returns its folder. The link is a file to git, so a
 * repository ignores it with `node_modules`, not `node_modules/`.
 */
export function linkRunners(folder) {
  symlinkSync(setUpRunners(), join(folder, 'node_modules'), 'junction');
  return folder;
}

/** Links pnpm alone, into a `node_modules` that is a real folder. pnpm runs no script where that is a link. */
export function linkPnpm(folder) {
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  for (const name of ['.bin', 'pnpm']) {
    symlinkSync(join(setUpRunners(), name), join(folder, 'node_modules', name), 'junction');
  }
  return folder;
}
