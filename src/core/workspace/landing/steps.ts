import { copyFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listSome } from '../../model/format.ts';
import { locate } from '../disk.ts';
import { unrecordedIn } from '../ledger.ts';
import { parentsOf } from '../names.ts';
import { rescueFolder } from '../objects/layout.ts';
import { sameEntry } from '../objects/trees.ts';
import { isRepositoryTop } from '../root.ts';
import type { Snapshot, Snapshots, TreeChange } from '../snapshots.ts';

/** One piece of the maker's work, between two snapshots. It becomes one commit. */
export interface Step {
  from: string;
  to: string;
  message: string;
}

export interface Patch {
  message: string;
  changes: TreeChange[];
}

/** What each step changed, without `leaveOut`, and without files that only seem gone because they grew too large. */
export async function readPatches(snapshots: Snapshots, taken: Snapshot[], steps: Step[], leaveOut: string[]) {
  const patches: Patch[] = [];
  for (const { from, to, message } of steps) {
    const skipped = new Set([...leaveOut, ...unrecordedIn(taken, to).tooLarge]);
    patches.push({ message, changes: (await snapshots.compare(from, to)).filter(({ path }) => !skipped.has(path)) });
  }
  return patches.filter(({ changes }) => changes.length > 0);
}

/** Each path's changes in order. Those that follow on from each other count as one, and one that undoes itself as none. */
export function changesByPath(patches: Patch[]): Map<string, TreeChange[]> {
  const byPath = new Map<string, TreeChange[]>();
  for (const change of patches.flatMap(({ changes }) => changes)) {
    const earlier = byPath.get(change.path) ?? [];
    const last = earlier.at(-1);
    const follows = last && sameEntry(last.after, change.before);
    const all = follows ? [...earlier.slice(0, -1), { ...change, before: last.before }] : [...earlier, change];
    byPath.set(
      change.path,
      all.filter(({ before, after }) => !sameEntry(before, after)),
    );
  }
  return new Map([...byPath].filter(([, changes]) => changes.length > 0));
}

/** A file inside a submodule or a nested repository cannot be part of the root's commits. */
export function isInNestedRepository(path: string, workTrees: string[]): boolean {
  // A link to a repository, which the maker has replaced with a folder, is none.
  const isNested = (workTree: string, folder: string) =>
    isRepositoryTop(join(workTree, folder)) && locate(workTree, folder).kind === 'folder';
  return parentsOf(path).some((parent) => workTrees.some((workTree) => isNested(workTree, parent)));
}

/** Copies work that did not land out of a worktree that is about to go, and says where it is. */
export function rescue({ root, workTree, runId }: Snapshots, paths: string[], why: string): string[] {
  if (paths.length === 0) return [];
  if (workTree === root) return [`Left uncommitted, ${why}: ${listSome(paths)}.`];
  const folder = rescueFolder(root, runId);
  for (const path of paths) {
    const found = locate(workTree, path);
    if (found.kind === 'absent' || !found.stats.isFile()) continue;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    copyFileSync(join(workTree, path), join(folder, path));
  }
  return [`Not landed, ${why}: ${listSome(paths)}. Copies are in ${folder}.`];
}
