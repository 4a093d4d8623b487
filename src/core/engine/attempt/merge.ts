import { listSome } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { mergeChanges } from '../../workspace/merge.ts';
import type { TreeChange } from '../../workspace/snapshots.ts';
import { writeFiles } from '../../workspace/write.ts';
import type { Attempt } from '../run.ts';

/** Merges changes into a copy's files, and gives the paths that conflict. `keep` says whose version those then hold. */
export async function mergeIntoFiles(
  { files }: Attempt,
  changes: TreeChange[],
  keep: 'ours' | 'theirs',
): Promise<string[]> {
  const { snapshots } = files;
  const { writes, conflicts } = await mergeChanges(snapshots, changes, snapshots.capture, keep);
  const { skipped } = await writeFiles(snapshots, writes);
  await files.record('tools');
  if (skipped.length === 0) return conflicts;
  throw new Refusal('moving-files', `${listSome(skipped.map(({ path }) => path))} cannot be replaced in the copy.`);
}
