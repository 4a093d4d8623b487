import { listSome } from '../model/format.ts';
import type { Entries, Snapshot } from '../workspace/snapshots.ts';
import type { Run } from './run.ts';

/** Who has been at the files since the last snapshot. `tools` are the checks, and Donewhen itself. */
export type Author = 'maker' | 'tools' | 'setup' | 'person';

/** Takes the next snapshot, and books what changed to its author. */
export async function snapshot(run: Run, author: Author): Promise<void> {
  const { guard, control, record } = run;
  const before = run.files;
  const now = await guard.snapshots.take();
  run.files = now;
  const changes = await guard.snapshots.compare(before.tree, now.tree);
  const changed: Entries = new Map(changes.map(({ path, after }) => [path, after]));

  const theirs: Entries = new Map(author === 'person' ? changed : []);
  if (author === 'setup') await moveOrigin(run, changed);
  const { saved } = control;
  control.saved = Promise.resolve(new Map());
  for (const [path, entry] of await saved) {
    if (isIgnored(now, path)) guard.ignored.add(path);
    else if (!theirs.has(path)) theirs.set(path, entry);
  }
  await makeTheirs(run, theirs);

  if (author === 'maker') {
    touch(run, changed.keys());
  } else {
    const known = new Set(before.ignored);
    for (const path of now.ignored) if (!known.has(path)) guard.ignored.add(path);
  }
  if (now.tooLarge.length > 0)
    record.notice(`Too large for a snapshot, so in no diff or restore: ${listSome(now.tooLarge)}.`);
}

/** Counts these paths as work. A worktree's are journalled, for recovery and for the run that continues it. */
export function touch({ record, touched }: Pick<Run, 'record' | 'touched'>, paths: Iterable<string>): void {
  const fresh = [...new Set(paths)].filter((path) => !touched.has(path));
  for (const path of fresh) touched.add(path);
  const isNews = fresh.length > 0 || !record.state.touched;
  if (record.state.info.worktree && isNews) record.append({ type: 'files.touched', paths: fresh });
}

export function isIgnored({ ignored }: Snapshot, path: string): boolean {
  return ignored.some((entry) => entry === path || (entry.endsWith('/') && path.startsWith(entry)));
}

/** From here on the work is judged as if the files had been this way from the start. */
async function moveOrigin(run: Run, entries: Entries, mustLand = false): Promise<void> {
  const { guard, record } = run;
  guard.origin = await guard.snapshots.overlay(guard.origin, entries);
  if (mustLand) touch(run, entries.keys());
  else guard.checkpoint = await guard.snapshots.overlay(guard.checkpoint, entries);
  record.append({ type: 'origin.moved', origin: guard.origin, checkpoint: guard.checkpoint });
}

async function makeTheirs(run: Run, entries: Entries): Promise<void> {
  if (entries.size === 0) return;
  for (const path of entries.keys())
    if (!run.record.state.theirs.includes(path)) run.record.append({ type: 'file.saved', path });
  // A worktree is removed in the end, and their edits there must not go with it.
  await moveOrigin(run, entries, run.record.state.info.worktree !== null);
  // They may have added or removed tests.
  run.guard.seen = null;
}
