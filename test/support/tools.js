import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

/**
 * Installs the pinned packages of `test/tools/<name>` into `.tools/<name>`, once, and returns that folder.
 * They are kept out of the project's own dependencies so that `npm ci` stays quick.
 */
export function installTools(name, { npmFlags = [], afterInstall = () => {} } = {}) {
  const manifest = join(projectRoot, 'test/tools', name);
  const folder = join(projectRoot, '.tools', name);
  const stamp = join(folder, 'installed');
  const wanted = createHash('sha256')
    .update(readFileSync(join(manifest, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return folder;

  console.log(`Installing the ${name} that the tests use into .tools/${name}`);
  mkdirSync(folder, { recursive: true });
  cpSync(manifest, folder, { recursive: true });
  execaSync('npm', ['ci', '--no-audit', '--no-fund', '--loglevel=error', ...npmFlags], { cwd: folder });
  afterInstall(folder);
  writeFileSync(stamp, wanted);
  return folder;
}
