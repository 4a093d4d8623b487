import { listSome } from '../../model/format.ts';
import { type RunState, returnsToUser } from '../../model/state.ts';
import { factsOfEdits } from '../../workspace/authorship.ts';
import { isIgnored } from '../../workspace/ignored-files.ts';
import { mergeChanges } from '../../workspace/merge.ts';
import type { Snapshots } from '../../workspace/snapshots.ts';
import { writeFiles } from '../../workspace/write.ts';
import type { Attempt } from '../run.ts';

/**
 * Brings into a copy what the person has changed in their own folder since it was made, so that the merge is what gets
 * checked. Says whether the copy changed. Where both changed the same lines, a worktree takes in nothing, and its result
 * will wait on a branch. Any other copy stands in for the person's folder, so their version wins.
 */
export async function takeInUserEdits({ run: { record }, files, baseline, userFiles }: Attempt): Promise<boolean> {
  const { snapshots } = files;
  const found = userFiles && (await userEditsSinceSync(record.state, userFiles));
  if (!found || found.edits.length === 0) return false;

  const { writes, conflicts } = await mergeChanges(snapshots, found.edits, snapshots.capture, 'theirs');
  if (conflicts.length > 0 && !returnsToUser(record.state)) return false;
  if (conflicts.length > 0)
    record.notice(
      `You and the maker both changed ${listSome(conflicts)}. Yours stands; the turn's diff has the maker's.`,
    );

  await writeFiles(snapshots, writes);
  for (const fact of factsOfEdits(found.edits)) record.append(fact);
  await baseline.addUserEdits(found.edits);
  // An overlay of nothing enters the tree in the run's ledger, which keeps it from being pruned.
  record.append({ type: 'copy.synced', synced: await snapshots.overlay(found.tree, new Map()) });
  return (await files.record('tools')).changes.length > 0;
}

export async function userEditsSinceSync({ copy }: RunState, userFiles: Snapshots) {
  const now = await userFiles.take();
  const changes = await userFiles.compare(copy?.synced ?? now.tree, now.tree);
  // A file that has come to be ignored, or has grown too large, only seems to be gone.
  const edits = changes.filter(({ path }) => !isIgnored(now, path) && !now.tooLarge.includes(path));
  return { tree: now.tree, edits };
}
