import { listSome } from '../../model/format.ts';
import type { PullRequest } from '../../model/pull-request.ts';
import { Refusal } from '../../model/refusal.ts';
import { lastSnapshot, type RunState } from '../../model/state.ts';
import { pathInRoot } from '../../process/paths.ts';
import { type Observation, readObservations } from '../../proof/observations.ts';
import { runFolder } from '../../store/paths.ts';
import { treeOfCommit } from '../../workspace/commit-tree.ts';
import { isIgnored } from '../../workspace/ignored-files.ts';
import { branchChanges } from '../../workspace/landing/history.ts';
import { mergeIntoTree } from '../../workspace/merge.ts';
import type { Snapshot, Snapshots, TreeChange } from '../../workspace/snapshots.ts';
import { type Inheritance, inherit, ownerOf, readUnproven, type Unproven } from '../../workspace/unproven.ts';
import type { ProjectLock } from './lock.ts';
import type { OpenOptions } from './options.ts';

export interface StartingPoint extends Inheritance {
  /** The person's files. */
  files: Snapshot;
  /** Where the run's diff begins. */
  start: string;
  /** The tree to work on: the person's, with the work that the run before this one left in a copy or on a branch. */
  work: string;
  observations: Observation[];
  notices: string[];
  pullRequests?: PullRequest[];
}

/** Takes the first snapshot, and works out how much of it is somebody's work that has never been proven. */
export async function findStartingPoint({ snapshots }: ProjectLock, options: OpenOptions): Promise<StartingPoint> {
  const { root, folder, loop, against } = options;
  const earlier = options.earlier?.state;
  const files = await snapshots.take();
  refuseIgnored(files, root, folder);
  if (against && !earlier) {
    const base = await treeOfCommit(snapshots, files, against.commit);
    const inheritance = { ...(await inherit(snapshots, files, null)), tree: base, accepted: base };
    return { ...inheritance, files, start: base, work: files.tree, observations: [], notices: [] };
  }

  const unproven = readUnproven(earlier ? ownerOf(earlier) : { root });
  if (options.publisher) {
    const point = await options.publisher.start(snapshots, files);
    const paths = await snapshots.changedPaths(point.tree, point.work);
    const inheritance = { ...point, paths, since: Date.now(), hidden: [] };
    const observations = earlier && unproven ? inheritedObservations(root, unproven, inheritance) : [];
    return { ...inheritance, files, start: point.work, observations };
  }
  const wasApart = Boolean(earlier?.info.worktree && unproven);
  const landed = earlier && !wasApart ? await workOnBranch(snapshots, files, earlier) : [];
  const left = earlier && wasApart ? await workInCopy(snapshots, earlier) : landed;
  const { work, notices } = await withWork(snapshots, files, left);
  const since = options.conversation?.since;
  const inheritance = await inherit(snapshots, { ...files, tree: since ?? work }, unproven, !wasApart).catch(() => {
    if (unproven && unproven.left !== unproven.origin) throw cannotInherit(unproven.runId);
    return inherit(snapshots, files, null);
  });
  // That work is proven, but this run's branch has to hold it too. A checklist goes on with the branch that it has.
  const accepted = landed.length > 0 && earlier?.items.length === 0 ? files.tree : inheritance.accepted;
  const ignoredThen = new Set(options.conversation?.ignored ?? files.ignored);
  inheritance.hidden.push(...files.ignored.filter((path) => !ignoredThen.has(path)));

  const loopFile = loop.file && pathInRoot(root, loop.file);
  if (!earlier && !since && loopFile && inheritance.paths.includes(loopFile)) {
    const advice = `Look at it with \`donewhen diff ${unproven?.runId}\`; then undo or commit that change, or run \`donewhen accept ${unproven?.runId}\`.`;
    throw new Refusal('loop-changed', `${loopFile} was changed by the maker of an earlier run. ${advice}`);
  }
  const observations = unproven ? inheritedObservations(root, unproven, inheritance) : [];
  return {
    ...inheritance,
    accepted,
    files,
    start: against && earlier?.start ? earlier.start : (since ?? files.tree),
    work,
    observations,
    notices,
  };
}

/** What the earlier run saw still counts while the base is the same and its work is still there. */
function inheritedObservations(root: string, unproven: Unproven, { tree, paths, hidden }: Inheritance): Observation[] {
  const { runId, origin: base, failedOn, isAccepted } = unproven;
  if (isAccepted || base !== tree) return [];
  const seen = paths.length + hidden.length > 0 ? readObservations(runFolder(root, runId)) : [];
  // A pass that nothing explained is no better explained by running again.
  const unexplained = Object.entries(failedOn).flatMap(([key, trees]) =>
    trees.map((failed): Observation => ({ key, tree: failed, base, status: 'fails' })),
  );
  return [...seen.filter((each) => each.base === base).map((each) => ({ ...each, inherited: true })), ...unexplained];
}

function refuseIgnored(files: Snapshot, root: string, folder: string): void {
  if (!isIgnored(files, `${pathInRoot(root, folder)}/`)) return;
  const why = `${folder} is ignored by the repository in ${root}, so nothing in it could be snapshotted or guarded.`;
  throw new Refusal('ignored-folder', `${why} Run \`git init\` in it.`);
}

function cannotInherit(runId: string): Refusal {
  const advice = `Review the changes, for example with \`git diff\`, and then run \`donewhen accept ${runId}\`.`;
  return new Refusal(
    'damaged',
    `The snapshots of run ${runId} are damaged, so Donewhen cannot tell its unproven work from yours. ${advice}`,
  );
}

async function workInCopy(snapshots: Snapshots, earlier: RunState): Promise<TreeChange[]> {
  const [from, left] = [earlier.copy?.synced ?? earlier.start, lastSnapshot(earlier)];
  const touched = new Set(earlier.touched);
  return from && left ? (await snapshots.compare(from, left)).filter(({ path }) => touched.has(path)) : [];
}

/** What a run that ended done put on a branch, unless the person has since merged or deleted that. */
async function workOnBranch(snapshots: Snapshots, files: Snapshot, { ending }: RunState): Promise<TreeChange[]> {
  const branch = ending?.outcome === 'done' && ending.landing?.result === 'branched' && ending.landing.branch;
  const found = branch ? await branchChanges(snapshots.root, branch) : null;
  if (!found) return [];
  const [from, to] = [
    found.base && (await treeOfCommit(snapshots, files, found.base)),
    await treeOfCommit(snapshots, files, found.tip),
  ];
  return (await snapshots.compare(from ?? files.tree, to)).filter(({ path }) => found.paths.has(path));
}

/** Merges an earlier run's work into the person's files as they are now. Nothing is written to disk. */
async function withWork(snapshots: Snapshots, files: Snapshot, changes: TreeChange[]) {
  if (changes.length === 0) return { work: files.tree, notices: [] };
  const { tree: work, conflicts } = await mergeIntoTree(snapshots, files.tree, changes, 'ours');
  const notice = `You have changed ${listSome(conflicts)} since, so the earlier run's version is left out.`;
  return { work, notices: conflicts.length > 0 ? [notice] : [] };
}
