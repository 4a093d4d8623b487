import type { Loop } from '../../config/schema.ts';
import type { Item, Landing } from '../../model/events.ts';
import { listSome, plural } from '../../model/format.ts';
import { returnsToUser } from '../../model/state.ts';
import { detectSetup } from '../../project/detect.ts';
import { changesDependencies } from '../../proof/dependencies.ts';
import { treeOfCommit } from '../../workspace/commit-tree.ts';
import { applyToRoot } from '../../workspace/landing/apply.ts';
import { branchChanges } from '../../workspace/landing/history.ts';
import type { Oversight } from '../../workspace/landing/unattended.ts';
import { sameEntry } from '../../workspace/objects/trees.ts';
import type { Entries } from '../../workspace/snapshots.ts';
import { commitWithoutDoubts } from '../attempt/doubts.ts';
import { takeInUserEdits, userEditsSinceSync } from '../attempt/user-edits.ts';
import type { Attempt, Run } from '../run.ts';
import { baseOf } from '../run.ts';
import { waitUntilSaved } from '../waits.ts';
import { messageFor, runPostCommit } from './commit-hooks.ts';
import type { Work, WorkRequest } from './work.ts';
import { changePull, finishReturn, isFromSetup, keepWork, landWork, pullOf, syncedTree } from './work.ts';

export function landsInUserFiles({ land }: Pick<Loop, 'land'>): boolean {
  return land === 'apply' || land === 'commit';
}

/** Each item lands as it is accepted: it is proven, whatever becomes of the others. */
export async function landItem(
  attempt: Attempt,
  { id, title }: Pick<Item, 'id' | 'title'>,
  isHeld = false,
): Promise<Landing | undefined> {
  const { record, loop } = attempt.run;
  const isInUserFiles = await returnFiles(attempt);
  if (loop.land === 'pr' && !loop.merge) await commitToPull(attempt, id);
  if (loop.land !== 'commit' && loop.land !== 'branch') return undefined;
  if (isHeld && loop.land === 'commit') return undefined;
  const landing = await landProven(attempt, loop.land, messageFor(attempt, id), isInUserFiles);
  if (landing.result === 'failed' || landing.result === 'kept') record.notice(`${title}: ${landing.summary}`);
  attempt.landings.push(landing);
  return landing;
}

/** Lands the result if the run is done. Otherwise work in a copy goes to the person's files, or is kept on a branch. */
export async function landResult(attempt: Attempt, isDone: boolean): Promise<Landing | undefined> {
  const { record, loop } = attempt.run;
  const { info } = record.state;
  // Verifying lands nothing, whatever its loop says.
  if (info.against) return undefined;
  if (!isDone && returnsToUser(record.state)) await takeInUserEdits(attempt);
  const isInUserFiles = await returnFiles(attempt);

  const mode = loop.land ?? (info.worktree ? 'branch' : undefined);
  let last: Landing | undefined;
  if (isDone && mode && mode !== 'pr') last = await landProven(attempt, mode, messageFor(attempt), isInUserFiles);
  else if (!isInUserFiles) last = await keepWork(workOf(attempt), isDone);
  const landing = withItems(attempt.landings, last);
  if (isDone && !record.state.copy && landing?.result === 'branched') return takeOutOfUserFiles(attempt, landing);
  return withInstallAdvice(attempt, landing);
}

/** Commits what the pull request's branch does not have yet. Nothing is pushed. */
export async function commitToPull(attempt: Attempt, item?: string): Promise<Landing> {
  const { run, files } = attempt;
  const { head, branch, local } = pullOf(run.record);
  const landing = await landWork(workOf(attempt), {
    mode: 'branch',
    from: head.tree,
    parent: head.commit,
    branch: local ?? branch,
    extend: local !== undefined,
    message: messageFor(attempt, item),
    oversight: oversightOf(run),
  });
  if (!landing.commit) return landing;
  // What checks have left behind is in the files, and not in the commit.
  const tree = await treeOfCommit(files.snapshots, files.latest, landing.commit);
  changePull(run.record, { local: landing.branch, head: { commit: landing.commit, tree } });
  return landing;
}

/** Work that was done in place and is now on a branch leaves the person's files, or git would not switch to that branch. */
async function takeOutOfUserFiles({ run, files, baseline }: Attempt, landing: Landing): Promise<Landing> {
  const { snapshots, latest, doubtful } = files;
  const onBranch = await branchChanges(snapshots.root, landing.branch ?? '');
  // A checklist's accepted work has moved on with each item.
  const withoutWork = run.plan.items.length > 0 ? baseline.tree : baseline.accepted;
  const changes = await snapshots.compare(latest.tree, withoutWork);
  const landed = changes.filter(({ path }) => onBranch?.paths.has(path) && !doubtful.has(path));
  const failure = await applyToRoot(snapshots, landed, { rootIsLocked: true });
  const note = failure ? `It is in your files too, because ${failure.obstacle}.` : 'It was taken out of your files.';
  return { ...landing, summary: `${landing.summary} ${note}` };
}

/** Says whether the attempt's files are now in the person's folder. */
async function returnFiles(attempt: Attempt): Promise<boolean> {
  const { run, files } = attempt;
  const { state } = run.record;
  if (!returnsToUser(state)) return !state.copy;
  const work = workOf(attempt);
  const all = await files.snapshots.compare(syncedTree(work), files.latest.tree);
  const changes = all.filter(({ path }) => !files.latest.tooLarge.includes(path) && !isFromSetup(work, path));
  // If the wait is given up, the unsaved file is an obstacle like any other.
  await waitUntilSaved(
    run,
    state.info.root,
    changes.map(({ path }) => path),
  ).catch(() => {});
  if (await applyToRoot(files.snapshots, changes, { rootIsLocked: true })) return false;
  await finishReturn(work);
  return true;
}

async function landProven(attempt: Attempt, mode: WorkRequest['mode'], message: string, isInUserFiles: boolean) {
  const landing = await landAs(attempt, mode, message, isInUserFiles);
  if (landing.result === 'committed') await runPostCommit(attempt);
  return landing;
}

/** A pass wins over a cancel that came before it, so only a later one ends the landing. */
function oversightOf({ control: { cancelled }, lock }: Run): Oversight {
  return { supervisor: lock.reaper, signal: cancelled.aborted ? undefined : cancelled };
}

async function landAs(attempt: Attempt, mode: WorkRequest['mode'], message: string, isInUserFiles: boolean) {
  const { run, userFiles } = attempt;
  const { state } = run.record;
  const work = workOf(attempt);
  const isSoleLanding = mode === 'apply' || run.loop.land === undefined;
  const from = isSoleLanding ? syncedTree(work) : await landedTree(attempt);
  const request: WorkRequest = { mode, from, message, oversight: oversightOf(run) };
  const deliver = (more: Partial<WorkRequest>) =>
    mode === 'apply'
      ? landWork(work, { ...request, ...more })
      : commitWithoutDoubts(attempt, from, (to) => landWork(work, { ...request, ...more, to }));
  if (mode === 'branch') {
    const begun = state.items.findLast(({ branch }) => branch)?.branch;
    const branch = begun ?? run.loop.branch ?? run.plan.branch;
    return deliver({ ...(branch && { branch }), extend: begun !== undefined });
  }
  if (isInUserFiles) return deliver({ workTree: state.info.root });

  // Merging with edits that no check has seen would make a tree that is not proven.
  const unchecked = userFiles ? (await userEditsSinceSync(state, userFiles)).edits.map(({ path }) => path) : [];
  const obstacle =
    unchecked.length > 0
      ? `it conflicts with, or was not checked with, your newer edits to ${listSome(unchecked)}`
      : undefined;
  const landing = await landWork(work, { ...request, obstacle });
  if (landing.result === 'committed' && userFiles)
    run.record.append({ type: 'copy.synced', synced: (await userFiles.take()).tree });
  return landing;
}

/** The accepted work, without the items whose commit waits for a person to accept changed tests. */
async function landedTree({ run, baseline, files }: Attempt): Promise<string> {
  const { snapshots } = files;
  const held = run.loop.land === 'commit' ? run.record.state.items.flatMap((item) => item.held ?? []) : [];
  // Items are not accepted in the order of their list.
  const firstVersions: Entries = new Map();
  const changes = (await Promise.all(held.map(({ from, to }) => snapshots.compare(from, to)))).flat();
  for (const { path, before } of changes) {
    const isFirst = !changes.some((other) => other.path === path && sameEntry(other.after, before));
    if (isFirst) firstVersions.set(path, before);
  }
  // Accepting made the tests the person's own, and they are still part of this commit.
  files.touch([...firstVersions.keys()]);
  return snapshots.overlay(baseline.accepted, firstVersions);
}

function withItems(landings: Landing[], last: Landing | undefined): Landing | undefined {
  const items = landings.filter(({ result }) => result === 'committed' || result === 'branched');
  const [first] = items;
  if (!first) return last;
  const where = first.result === 'branched' ? ` on the branch ${first.branch}` : '';
  const summary = `${plural(items.length, 'commit')}${where}, one for each accepted item.`;
  return last && last.result !== 'nothing' ? { ...last, summary: `${summary} ${last.summary}` } : { ...first, summary };
}

/** What a maker installs in a copy stays there. */
async function withInstallAdvice(attempt: Attempt, landing: Landing | undefined): Promise<Landing | undefined> {
  const { state } = attempt.run.record;
  const hasReachedUser = returnsToUser(state) || landing?.result === 'applied' || landing?.result === 'committed';
  if (!state.copy || !hasReachedUser) return landing;
  if (!(await changesDependencies(baseOf(attempt), attempt.files.latest.tree))) return landing;
  const command = attempt.run.loop.setup ?? detectSetup(state.info.folder);
  const advice = `The dependencies changed, so install them${command ? `: ${command}` : ' again.'}`;
  return { result: 'applied', ...landing, summary: [landing?.summary, advice].filter(Boolean).join(' ') };
}

function workOf({ run: { record, loop, lock }, files, baseline }: Attempt): Work {
  return { record, files, accepted: baseline.accepted, loop, rootIsLocked: lock.copy === null };
}
