import { hash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

/**
 * Installs the pinned packages of `test/tools/<name>` into `.tools/`, once, and returns their folder. It is named for
 * the lockfile, so that a change of branch does not install them again. They are kept out of the project's own dependencies so that `npm ci` stays quick.
 */
export function installTools(name, { npmFlags = [], afterInstall = () => {} } = {}) {
  const manifest = join(projectRoot, 'test/tools', name);
  const version = hash('sha256', readFileSync(join(manifest, 'package-lock.json'))).slice(0, 8);
  const folder = join(projectRoot, '.tools', `${name}-${version}`);
  const stamp = join(folder, 'installed');
  if (existsSync(stamp)) return folder;

  console.log(`Installing the ${name} that the tests use into ${folder}`);
  mkdirSync(folder, { recursive: true });
  cpSync(manifest, folder, { recursive: true });
  addTarballUrls(join(folder, 'package-lock.json'));
  execaSync('npm', ['ci', '--no-audit', '--no-fund', '--loglevel=error', ...npmFlags], { cwd: folder });
  afterInstall(folder);
  writeFileSync(stamp, '');
  return folder;
}

/**
 * The project's lockfiles name no registry, so npm would fetch the record of every version of a package just to find one
 * tarball. That is a third of an install. This puts the configured registry's addresses into a copy of a lockfile.
 */
export function addTarballUrls(lockfile) {
  const registry = execaSync('npm', ['config', 'get', 'registry']).stdout.replace(/\/$/, '');
  const lock = JSON.parse(readFileSync(lockfile, 'utf8'));
  for (const [path, entry] of Object.entries(lock.packages)) {
    const name = entry.name ?? path.split('node_modules/').at(-1);
    if (entry.integrity) entry.resolved ??= `${registry}/${name}/-/${name.split('/').at(-1)}-${entry.version}.tgz`;
  }
  writeFileSync(lockfile, JSON.stringify(lock));
}
