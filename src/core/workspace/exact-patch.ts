import { git } from './git.ts';
import { checkedId } from './objects/database.ts';
import { inStore, storeFolder } from './objects/layout.ts';

/** The difference between two snapshots for `git apply`: whole, with binary files, and in the files' own encodings. */
export function exactPatch(root: string, from: string, to: string): Promise<Buffer> {
  return git(inStore(storeFolder(root)), ['diff-tree', '-r', '-p', '-M', '--binary', checkedId(from), checkedId(to)]);
}
