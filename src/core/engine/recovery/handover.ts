import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Ending, RunInfo } from '../../model/events.ts';
import { listFolder } from '../../store/files.ts';
import { readRun } from '../../store/journal.ts';
import { runFolder, treeFolder } from '../../store/paths.ts';
import type { Snapshots } from '../../workspace/snapshots.ts';
import { recordUnfinished } from '../../workspace/unproven.ts';

const PREFIX = 'handover-';

/**
 * For a run that ends with no last snapshot. A worktree stays where it is. In the root, the next command takes that
 * snapshot, or the maker's unproven edits would pass for the person's.
 */
export function postponeHandover({ root, runId, worktree }: RunInfo): Pick<Ending, 'landing'> {
  if (worktree) {
    if (!existsSync(worktree)) return { landing: { result: 'nothing', summary: 'The worktree was deleted.' } };
    return { landing: { result: 'failed', summary: `The work is still in ${worktree}.` } };
  }
  try {
    // An empty file, which even a full disk has room for.
    writeFileSync(join(treeFolder(root), PREFIX + runId), '');
  } catch {
    // The run must still get its ending.
  }
  return {};
}

/** For the holder of the root's lock, before it reads what earlier runs left unproven. */
export async function completeHandover(snapshots: Snapshots): Promise<void> {
  const { root } = snapshots;
  for (const name of listFolder(treeFolder(root)).filter((each) => each.startsWith(PREFIX))) {
    const state = readRun(runFolder(root, name.slice(PREFIX.length)));
    if (state) await recordUnfinished({ state, snapshots, known: { left: (await snapshots.take()).tree } });
    rmSync(join(treeFolder(root), name));
  }
}
