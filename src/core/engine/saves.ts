import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { RunState } from '../model/state.ts';
import { pathInRoot } from '../process/path-in-root.ts';
import { readJson, realPath, writeJson } from '../store/files.ts';
import { runFolder } from '../store/paths.ts';
import type { Entries, Entry, Snapshot } from '../workspace/snapshots.ts';
import { isIgnored } from './files.ts';
import type { Run } from './run.ts';

/** Saves that no snapshot has booked yet. They are out of date once the origin has moved. */
interface Pending {
  origin: string;
  entries: [string, Entry | null][];
}

const PENDING = 'saves.json';

/** The person has saved, made or deleted this file or folder. It is read at once, before the maker can write to it. */
export function noteSaved(run: Run, absolutePath: string): void {
  const { guard, control, files } = run;
  const path = pathInRoot(guard.site.root, realPath(absolutePath));
  if (!path || path.split('/').includes('.git') || isIgnored(files, path)) return;
  const reading = readSaved(run, path).catch((): Entries => new Map());
  control.saved = Promise.all([control.saved, reading]).then(([earlier, now]) => new Map([...earlier, ...now]));
  // Only recovery reads this, so a full disk is no reason to stop.
  control.saved
    .then((all) => writeJson(join(run.runFolder, PENDING), { origin: guard.origin, entries: [...all] }))
    .catch(() => {});
}

/** What the person saved between a killed run's last snapshot and its death. */
export function pendingSaves({ info, origin }: RunState, files: Snapshot): Entries {
  const pending = readJson<Pending>(join(runFolder(info.root, info.runId), PENDING));
  return new Map(pending?.origin === origin ? pending.entries.filter(([path]) => !isIgnored(files, path)) : []);
}

async function readSaved({ guard: { snapshots, origin }, files }: Run, path: string): Promise<Entries> {
  if (statSync(join(snapshots.workTree, path), { throwIfNoEntry: false })?.isDirectory())
    return snapshots.entries((await snapshots.take()).tree, [path]);
  const entry = await snapshots.capture(path);
  if (entry) return new Map([[path, entry]]);
  const gone = [...(await snapshots.entries(origin, [path])), ...(await snapshots.entries(files.tree, [path]))];
  return new Map(gone.map(([each]) => [each, null]));
}
