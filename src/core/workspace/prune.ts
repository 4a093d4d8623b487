import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../store/files.ts';
import { git, orNull } from './git.ts';
import { ledgersFolder, readLedger } from './ledger.ts';
import { inStore, storeFolder } from './objects/layout.ts';

const DAY_MS = 24 * 3600_000;

/** Stops keeping these runs' snapshots. The space comes back at most once a day, since that reads the whole store. */
export async function forgetRuns(root: string, runIds: string[]): Promise<void> {
  const store = storeFolder(root);
  if (runIds.length === 0 || !existsSync(ledgersFolder(store))) return;
  for (const runId of runIds) rmSync(join(ledgersFolder(store), runId), { force: true });
  const stamp = join(store, 'collected');
  if (Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS) return;
  replaceFile(stamp, '');
  // A damaged store fails here, loses nothing by it, and is repaired by the next snapshot.
  await orNull(collect(store));
}

async function collect(store: string): Promise<void> {
  const ids = new Set(readdirSync(ledgersFolder(store)).flatMap((runId) => readLedger(store, runId).kept));
  const input = [...ids].map((id) => `${id}\n`).join('');
  const found = await git(inStore(store), ['cat-file', '--batch-check=%(objectname)'], { input });
  const present = found.toString().match(/^[0-9a-f]+$/gm) ?? [];
  replaceFile(join(store, 'packed-refs'), present.map((id) => `${id} refs/kept/${id}\n`).join(''));
  // Objects of the last day are kept, which covers what a live run has written and not yet entered in its ledger.
  await git(inStore(store), [
    'repack',
    '-A',
    '-d',
    '-q',
    '-n',
    '--no-write-bitmap-index',
    '--unpack-unreachable=1.day.ago',
  ]);
  await git(inStore(store), ['prune', '--expire=1.day.ago']);
}
