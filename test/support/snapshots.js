import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, onTestFinished, vi } from 'vitest';
import { openSnapshots } from '../../src/core/workspace/snapshots.ts';
import { gitEnv, scratchFolder } from './scratch.js';

/** Gives each test of the file its own state folder, and git no settings but the test's own. */
export function isolateGit() {
  beforeEach(() => {
    const home = scratchFolder();
    const env = { ...gitEnv, XDG_CONFIG_HOME: join(home, '.config'), DONEWHEN_HOME: join(home, 'state') };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  });
  afterEach(() => vi.unstubAllEnvs());
}

/** The store, closed when the test ends. `files()` takes a snapshot and gives its text by path. */
export async function snapshotsOf(root, options = {}) {
  const snapshots = await openSnapshots({ root, runId: 'run-1', ...options });
  onTestFinished(snapshots.close);
  async function files(tree) {
    const entries = await snapshots.entries(tree ?? (await snapshots.take()).tree);
    const texts = [...entries].map(async ([path, entry]) => [path, (await snapshots.read(entry)).toString()]);
    return Object.fromEntries(await Promise.all(texts));
  }
  /** The writes that turn the files as they are now into `wanted`, which has text or `null` by path. */
  async function writesFor(wanted) {
    const writes = Object.entries(wanted).map(async ([path, text]) => ({
      path,
      expected: await snapshots.capture(path),
      next: text === null ? null : await snapshots.store(text),
    }));
    return Promise.all(writes);
  }
  return { ...snapshots, files, writesFor };
}

/** Everything under `folder` but its `.git`, without git's help: by path, the bytes, a link's target or `folder`. */
export function readDisk(folder, prefix = '') {
  const names = readdirSync(folder).filter((name) => name !== '.git');
  const entries = names.flatMap((name) => {
    const file = join(folder, name);
    const stats = lstatSync(file);
    if (stats.isDirectory())
      return [[`${prefix}${name}/`, 'folder'], ...Object.entries(readDisk(file, `${prefix}${name}/`))];
    if (stats.isSymbolicLink()) return [[prefix + name, `-> ${readlinkSync(file)}`]];
    return [[prefix + name, `${stats.mode & 0o100 ? '* ' : ''}${readFileSync(file, 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}
