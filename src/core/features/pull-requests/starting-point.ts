import type { Loop } from '../../config/schema.ts';
import { branchNameFor } from '../../engine/end/commit-message.ts';
import type { Publisher } from '../../engine/run.ts';
import { listSome } from '../../model/format.ts';
import type { PullRequest, Revision } from '../../model/pull-request.ts';
import { Refusal } from '../../model/refusal.ts';
import { lastSnapshot, type RunState } from '../../model/state.ts';
import { pathInRoot } from '../../process/paths.ts';
import { folderOf } from '../../proof/conditions/kind.ts';
import { withUserEdits } from '../../workspace/baseline.ts';
import { treeOfCommit } from '../../workspace/commit-tree.ts';
import { gitLine, orNull } from '../../workspace/git.ts';
import type { Oversight } from '../../workspace/landing/unattended.ts';
import { mergeIntoTree } from '../../workspace/merge.ts';
import { inRepository } from '../../workspace/repository.ts';
import type { Snapshot, Snapshots } from '../../workspace/snapshots.ts';
import { ownerOf, readUnproven } from '../../workspace/unproven.ts';
import { fixedTests } from './body.ts';
import { fetchBranch, isAncestor, listBranches, type Remote } from './remote.ts';
import { type Destination, freeBranch } from './round.ts';

type Start = Destination & { loop: Loop; folder: string; oversight: Oversight };

/** Work for a pull request begins on the remote's base branch, so nothing that the person has not pushed is in it. */
export function startAfresh(start: Start, base: string, isScheduled: boolean): Publisher['start'] {
  const { remote, loop, oversight, defaultBranch } = start;
  return async (snapshots, files) => {
    const title = loop.issue?.title ?? loop.goal?.trim().split('\n')[0] ?? loop.name;
    const wanted = loop.branch ?? branchNameFor(title, loop.issue?.number);
    if (wanted === base || wanted === defaultBranch)
      throw new Refusal('bad-flag', `Donewhen never pushes to ${wanted}. Name another branch for the pull request.`);
    const branch = await freeBranch(remote, wanted, oversight);
    if (branch !== wanted && loop.branch)
      throw new Refusal('branch-taken', `There is a branch ${wanted} already. Name a new one, or continue its run.`);
    if (isScheduled && (await listBranches(remote, wanted, oversight)).has(wanted))
      throw new Refusal('branch-taken', `An earlier firing's branch, ${wanted}, is still on ${remote.name}.`);

    const pull = await pullRequestOn(remote, base, branch, { snapshots, files, oversight });
    const { commit, tree } = pull.head;
    await refuseUnpushedChecklist(start, snapshots, tree, base);
    const notice = `The work starts from ${remote.name}/${base} (${commit.slice(0, 7)}), without your uncommitted files and unpushed commits.`;
    return { tree, accepted: tree, work: tree, pullRequests: [pull], notices: [notice] };
  };
}

/** Ticking an item would publish the list. */
async function refuseUnpushedChecklist(
  { remote, loop, folder }: Start,
  snapshots: Snapshots,
  tree: string,
  base: string,
) {
  const list = loop.done.find((each) => each.kind === 'checklist');
  const path = list && pathInRoot(remote.root, folderOf(list, { folder }), list.path);
  if (path && !(await snapshots.readFile(tree, path)))
    throw new Refusal(
      'bad-checklist',
      `The work starts from ${remote.name}/${base}, which has no ${path}. Push it first.`,
    );
}

/** A run that continues has the earlier one's work, on top of whatever has been pushed to the branch since. */
export function startAgain({ remote, oversight }: Start, earlier: RunState, noted: PullRequest): Publisher['start'] {
  return async (snapshots, files) => {
    const pull = await withUnnotedCommit(remote, noted, earlier.info.runId, { snapshots, files, oversight });
    const before = earlier.pullRequests?.slice(0, -1) ?? [];
    if (pull.status === 'merged') {
      const next = await pullRequestOn(remote, pull.base.branch, pull.branch, { snapshots, files, oversight });
      const { tree } = next.head;
      return { tree, accepted: tree, work: tree, pullRequests: [...before, pull, next], notices: [] };
    }

    const unproven = readUnproven(ownerOf(earlier));
    const origin = unproven?.origin ?? earlier.origin ?? pull.head.tree;
    const checkpoint = unproven?.checkpoint ?? earlier.checkpoint ?? origin;
    const touched = new Set(earlier.touched);
    // A run that was killed before it had its copy has touched nothing, and left nothing.
    const changes = await snapshots.compare(pull.head.tree, lastSnapshot(earlier) ?? pull.head.tree);
    const uncommitted = changes.filter(({ path }) => touched.has(path));
    const left = await snapshots.overlay(pull.head.tree, new Map(uncommitted.map(({ path, after }) => [path, after])));

    const { head, pushed, theirs } = await catchUp(remote, pull, { snapshots, files, oversight });
    const { tree: work, conflicts } = await mergeIntoTree(snapshots, left, theirs, 'theirs');
    const costUsd = (pull.earlier?.costUsd ?? 0) + (earlier.spend.costUsd ?? 0);
    return {
      tree: await withUserEdits(snapshots, origin, theirs),
      accepted: await withUserEdits(snapshots, checkpoint, theirs),
      work,
      pullRequests: [...before, { ...pull, head, pushed, earlier: { fixed: fixedTests(earlier, pull), costUsd } }],
      notices: [
        ...(theirs.length > 0 ? [`The work goes on from what has been pushed to ${pull.branch} since.`] : []),
        ...(conflicts.length > 0 ? [`Both changed ${listSome(conflicts)}, and the pushed version stands.`] : []),
      ],
    };
  };
}

interface Place {
  snapshots: Snapshots;
  files: Snapshot;
  oversight: Oversight;
}

/** A pull request with no commit yet, on the base branch as it is now. */
export async function pullRequestOn(remote: Remote, base: string, branch: string, place: Place): Promise<PullRequest> {
  const head = await fetchRevision(remote, base, place);
  return { base: { ...head, branch: base }, branch, head, status: 'unopened', checks: [] };
}

async function fetchRevision(
  remote: Remote,
  branch: string,
  { snapshots, files, oversight }: Place,
): Promise<Revision> {
  const commit = await fetchBranch(remote, branch, oversight);
  return { commit, tree: await treeOfCommit(snapshots, files, commit) };
}

/** A runner may have been killed after it made a commit, and before it could note that. */
async function withUnnotedCommit({ root }: Remote, pull: PullRequest, runId: string, { snapshots, files }: Place) {
  const local = pull.local ?? pull.branch;
  const args = ['log', '-1', '--no-show-signature', '--format=%H %P %B', `refs/heads/${local}`, '--'];
  const [commit, parent, ...words] = ((await orNull(gitLine(inRepository(root), args))) ?? '').split(/\s/);
  if (!commit || parent !== pull.head.commit || !words.includes(runId)) return pull;
  return { ...pull, local, head: { commit, tree: await treeOfCommit(snapshots, files, commit) } };
}

/** Where the remote's branch is now, and what others have changed on it. */
async function catchUp(remote: Remote, { branch, head, pushed }: PullRequest, place: Place) {
  const tip = (await listBranches(remote, branch, place.oversight)).get(branch);
  // An overlay of nothing enters a tree in this run's ledger, which keeps it from being pruned.
  for (const each of [head, pushed]) if (each) await place.snapshots.overlay(each.tree, new Map());
  if (tip === head.commit) return { head, pushed: head, theirs: [] };
  if (!tip || !pushed || tip === pushed.commit) return { head, pushed, theirs: [] };
  const latest = await fetchRevision(remote, branch, place);
  const common = (await isAncestor(remote, head.commit, latest.commit)) ? head : pushed;
  return { head: latest, pushed: latest, theirs: await place.snapshots.compare(common.tree, latest.tree) };
}
