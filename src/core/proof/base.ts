import type { Loop } from '../config/schema.ts';
import type { Project } from '../project/commands/recipes.ts';
import type { SnapshotReader } from '../workspace/reader.ts';
import type { Snapshots } from '../workspace/snapshots.ts';
import type { Site } from './conditions/kind.ts';

/** Reads trees and makes new ones. It gives no access to any folder. */
export type TreeStore = SnapshotReader & Pick<Snapshots, 'store' | 'overlay'>;

/**
 * What a candidate is measured against. The proof rests on one distinction: a file is either the work, or part of what
 * the work is measured with. The base's versions of the second kind are the originals, and a candidate's versions of
 * them never decide alone. `originals/` draws that line for a condition, and `prove.ts` has the rules that use it.
 */
export interface Base {
  snapshots: TreeStore;
  /** The tree that the originals come from. */
  tree: string;
  /** The same tree with the work that has been accepted since, such as earlier items of a checklist. */
  accepted: string;
  loop: Loop;
  /** Only for making sense of the paths that commands name and print. */
  site: Pick<Site, 'root' | 'folder'>;
}

/**
 * The tree from before the work. Accepting changed tests moves `tree` and not this. The accepted items of a checklist
 * are part of the work, and their tests are as new as any.
 */
export function startOf({ loop, tree, accepted }: Base): string {
  return loop.done.some(({ kind }) => kind === 'checklist') ? tree : accepted;
}

export function projectAt({ snapshots }: Base, tree: string): Project {
  return {
    read: async (path) =>
      /^(\.\.(\/|$)|\/)/.test(path) ? undefined : (await snapshots.readFile(tree, path))?.toString(),
    list: async () => [...(await snapshots.entries(tree)).keys()],
  };
}
