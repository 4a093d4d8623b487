import { treeOfCommit } from './commit-tree.ts';
import { gitLine, orNull } from './git.ts';
import { inRepository } from './repository.ts';
import type { Snapshot, Snapshots, TreeChange } from './snapshots.ts';

/** How the reflog begins the entry for a commit that was made in this repository. */
const MADE_HERE = /^(commit|cherry-pick|revert|am|.*\((pick|reword|squash|fixup|continue)\)|.*: Merge made)/;

/**
 * What commits from a remote have changed while the checked-out commit moved `from` one `to` another. A commit that was
 * made here never counts, even once it has been pushed, and neither does a switch to another branch.
 */
export async function pulledEdits(
  snapshots: Snapshots,
  files: Snapshot,
  from: string,
  to: string,
): Promise<TreeChange[]> {
  const ask = async (...args: string[]) =>
    (await orNull(gitLine(inRepository(snapshots.workTree), args)))?.split('\n').filter(Boolean) ?? [];
  const reflog = (await ask('reflog', 'show', '--max-count=1000', '--format=%H %gs', 'HEAD', '--')).map((line) => ({
    commit: line.slice(0, to.length),
    action: line.slice(to.length + 1),
  }));
  const since = reflog.slice(
    0,
    Math.max(
      0,
      reflog.findIndex(({ commit }) => commit === from),
    ),
  );
  if (since.length === 0 || since.some(({ action }) => action.startsWith('checkout:'))) return [];

  const madeHere = new Set(reflog.filter(({ action }) => MADE_HERE.test(action)).map(({ commit }) => commit));
  const onNoRemote = new Set(await ask('rev-list', to, '--not', from, '--remotes', '--'));
  const arrived = await ask('rev-list', '--topo-order', to, '--not', from, '--');
  const tip = arrived.find((commit) => !onNoRemote.has(commit) && !madeHere.has(commit));
  if (!tip) return [];
  const own = (await ask('rev-list', '--topo-order', tip, '--not', from, '--')).find((commit) => madeHere.has(commit));
  const [base] = own ? [own] : await ask('merge-base', from, tip);
  if (!base) return [];
  return snapshots.compare(await treeOfCommit(snapshots, files, base), await treeOfCommit(snapshots, files, tip));
}
