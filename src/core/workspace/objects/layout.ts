import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, readIfThere, replaceFile } from '../../store/files.ts';
import { treeFolder } from '../../store/paths.ts';
import { type GitContext, gitEnvironment, isWindows } from '../git.ts';

/** A bare repository of our own, outside the work tree. All runs of one root share it. */
export function storeFolder(root: string): string {
  return join(treeFolder(root), 'snapshots');
}

/** Plain copies of work that could be put nowhere else. Nothing prunes them. */
export function rescueFolder(root: string, runId: string | null): string {
  return join(treeFolder(root), 'rescued', runId ?? '');
}

/** Git in the store, without the user's and the system's settings: no filter, hook or line-ending rule applies. */
export function inStore(store: string, env: NodeJS.ProcessEnv = {}): GitContext {
  const noSettings = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };
  return {
    cwd: store,
    env: { ...gitEnvironment(), ...noSettings, GIT_DIR: store, GIT_LITERAL_PATHSPECS: '1', ...env },
  };
}

/** Creates the store, or repairs its fixed files. A store keeps the object format that it began with. */
export function prepareStore(store: string, formatIfNew: string): void {
  const format = savedFormat(store) ?? formatIfNew;
  for (const folder of ['objects/pack', 'refs', 'ledgers']) makeFolder(join(store, folder));
  ensureFile(join(store, 'format'), `${format}\n`);
  ensureFile(join(store, 'config'), configFor(format));
  ensureFile(join(store, 'HEAD'), 'ref: refs/heads/none\n');
  ensureFile(join(store, 'info/attributes'), '* -text -filter -ident !eol !working-tree-encoding !diff\n');
}

export function objectFormat(store: string): string {
  return savedFormat(store) ?? 'sha1';
}

/** Writes the file unless it has this content already, because another run may be reading it. */
export function ensureFile(file: string, content: Buffer | string): void {
  if (!existsSync(file) || !readFileSync(file).equals(Buffer.from(content))) replaceFile(file, content);
}

function savedFormat(store: string): string | undefined {
  return /^sha(1|256)$/m.exec(readIfThere(join(store, 'format')))?.[0];
}

function configFor(format: string): string {
  return `[core]
  repositoryFormatVersion = ${format === 'sha1' ? 0 : 1}
  bare = true
  sharedRepository = ${isWindows ? 'umask' : '0600'}
  fileMode = ${!isWindows}
  protectNTFS = ${isWindows}
  longpaths = true
  quotePath = false
  compression = 1
  attributesFile = /dev/null
${format === 'sha1' ? '' : `[extensions]\n  objectFormat = ${format}\n`}`;
}
