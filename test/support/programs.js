import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { scratchFolder } from './scratch.js';

/** A script that imports the source, as one file that Node can run: for tests that need a process of their own. */
export function bundleProgram(url) {
  const outfile = join(scratchFolder(), 'program.mjs');
  const banner = { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" };
  const node = { platform: 'node', format: 'esm', mainFields: ['module', 'main'] };
  buildSync({ ...node, entryPoints: [fileURLToPath(url)], bundle: true, banner, outfile, logLevel: 'error' });
  return outfile;
}

/** By the word of `ps`, not of the code under test. A zombie is dead. */
export function isPidAlive(pid) {
  if (!(Number(pid) > 0)) throw new Error(`Not a pid: ${pid}`);
  return /^\s*[^\sZ]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(Number(pid))], { encoding: 'utf8' }).stdout);
}
