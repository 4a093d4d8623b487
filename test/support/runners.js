import { symlinkSync } from 'node:fs';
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
