import { mkdirSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { makeFolder } from '../store/files.ts';
import { EXECUTABLE, onDisk } from './disk.ts';
import { rescueFolder } from './objects/layout.ts';
import type { Entries, Snapshots } from './snapshots.ts';

/** Writes stored versions out as plain files, in a folder of this `name` that nothing prunes. A link becomes its target's name. */
export async function rescueVersions({ root, runId, read }: Snapshots, name: string, versions: Entries) {
  const folder = rescueFolder(root, `${runId}-${name}`);
  const paths: string[] = [];
  for (const [path, entry] of versions) {
    if (!entry) continue;
    mkdirSync(onDisk(makeFolder(folder), posix.dirname(path)), { recursive: true });
    writeFileSync(onDisk(folder, path), await read(entry), { mode: entry.mode === EXECUTABLE ? 0o700 : 0o600 });
    paths.push(path);
  }
  return paths.length > 0 ? { folder, paths } : undefined;
}
