import { join } from 'node:path';
import { installTools } from './tools.js';

/** Installs pairs of consecutive releases of real packages, as NAME-before and NAME-after. Returns their `node_modules`. */
export function setUpReleases() {
  return join(installTools('releases', { npmFlags: ['--ignore-scripts'] }), 'node_modules');
}
