import { join } from 'node:path';
import type { Landing } from '../../model/events.ts';
import { listSome, plural } from '../../model/format.ts';
import { examine, locate } from '../disk.ts';
import { explainFullDisk } from '../git.ts';
import { readHead } from '../head.ts';
import { openLedger, readLedger, unrecordedIn } from '../ledger.ts';
import { parentsOf } from '../names.ts';
import { storeFolder } from '../objects/layout.ts';
import { isRepositoryTop } from '../root.ts';
import { openSnapshots, type Snapshots, type TreeChange } from '../snapshots.ts';
import { applyToRoot } from './apply.ts';
import { commitOnHead } from './commit.ts';
import { branchTip, committedFiles, createBranch, SigningFailed, writeCommit } from './history.ts';
import { copyToRescueFolder, rescue } from './rescue.ts';
import { separate } from './separate.ts';
import type { Oversight } from './unattended.ts';

export interface LandRequest {
  /** `keep` is `branch` for unfinished work. */
  mode: 'apply' | 'commit' | 'branch' | 'keep';
  root: string;
  workTree: string;
  runId: string;
  /** The name to try first, also for work that cannot land as asked. */
  branch: string;
  /** The branch has this run's earlier commits, so this one goes on top of it. */
  extend?: boolean;
  /** The commit to build on, if not the one that the run began on. */
  parent?: string;
  /** For proven work, which is signed if the repository asks for that. The signal cancels the whole landing. */
  oversight?: Oversight;
  /** The caller holds the root's lock already, so applying must not wait for it. */
  rootIsLocked?: boolean;
  /** Why the work must not go to the person's files after all, as a clause. It is kept on a branch instead. */
  obstacle?: string;
  /** The work is the change between these two snapshots. It becomes one commit. */
  from: string;
  to: string;
  message: string;
  leaveOut: string[];
  /** Ignored files that are part of the work. No snapshot has them, so they are copied out of a worktree. */
  ignored?: string[];
}

interface Job extends LandRequest {
  snapshots: Snapshots;
  changes: TreeChange[];
  /** The commit that the run began on, or that it last landed. */
  start: string | null;
}

/**
 * Brings the maker's changes, and only those, to the person. The caller holds the lock of `workTree`. It never rejects:
 * after `failed` the work is still in `workTree`, and after any other result a worktree can be removed.
 */
export async function land(request: LandRequest): Promise<Landing> {
  try {
    await using snapshots = await openSnapshots(request);
    return await landFrom(snapshots, request);
  } catch (error) {
    if (request.oversight?.signal?.aborted)
      return { result: 'failed', summary: `The landing was cancelled. The work is still in ${request.workTree}.` };
    const why = (explainFullDisk(error) as Error).message.replace(/\.?$/, '.');
    return { result: 'failed', summary: `The work could not be landed and is still in ${request.workTree}: ${why}` };
  }
}

async function landFrom(snapshots: Snapshots, request: LandRequest): Promise<Landing> {
  const { root, workTree, runId, mode, from, to, leaveOut } = request;
  if (mode === 'apply' && workTree === root)
    return { result: 'nothing', summary: 'The changes are already in your files.' };
  if ((mode === 'commit' || mode === 'branch') && !isRepositoryTop(root)) throw new Error('it is not a git repository');
  const { snapshots: taken, head } = readLedger(storeFolder(root), runId);
  // A file that has grown too large for a snapshot only seems to be gone.
  const skipped = new Set([...leaveOut, ...unrecordedIn(taken, to).tooLarge]);
  const changes = (await snapshots.compare(from, to)).filter(({ path }) => !skipped.has(path));
  const tip = request.extend ? await branchTip(root, request.branch) : null;
  const start = request.parent ?? tip ?? (head === undefined ? await readHead(root) : head);
  const landing = await deliver({ ...request, snapshots, changes, start });
  const large = (taken.at(-1)?.tooLarge ?? []).filter((path) => isMakers(request, path, taken[0]?.tooLarge ?? []));
  const ignored =
    workTree === root ? [] : (request.ignored ?? []).filter((path) => locate(workTree, path).kind !== 'absent');
  return withNotes(landing, [
    ...rescue(snapshots, large, 'because they are over the size limit'),
    ...rescue(snapshots, ignored, 'because they are ignored'),
  ]);
}

async function deliver(job: Job): Promise<Landing> {
  const { snapshots, changes, rootIsLocked } = job;
  if (changes.length === 0) return { result: 'nothing', summary: 'There were no changes to land.' };
  if (job.mode === 'branch') return asBranch(job);
  if (job.obstacle)
    return keep(job, `Not ${job.mode === 'commit' ? 'committed' : 'applied'}, because ${job.obstacle}.`);
  if (job.mode === 'commit') return onHead(job);
  if (job.mode === 'keep') return keep(job);
  const failure = await applyToRoot(snapshots, changes, { rootIsLocked });
  if (failure) return keep(job, `Not applied, because ${failure.obstacle}.`);
  return { result: 'applied', summary: `Applied the changes to ${plural(changes.length, 'file')}.` };
}

/** Keeps work that does not land: on a branch, or as plain files where there is no repository. */
async function keep(job: Job, failure?: string): Promise<Landing> {
  if (isRepositoryTop(job.root)) return onBranch(job, await prepare(job), failure);
  const changed = job.changes.filter(({ after }) => after).map(({ path }) => path);
  const deleted = job.changes.filter(({ after }) => !after).map(({ path }) => path);
  const folder = copyToRescueFolder(job.snapshots, changed);
  return withNotes({ result: 'kept', summary: failure ?? 'The work is unfinished.' }, [
    ...(changed.length > 0 ? [`This is not a git repository, so copies of the changed files are in ${folder}.`] : []),
    ...(deleted.length > 0 ? [`The run deleted ${listSome(deleted)}, which was not done in your folder.`] : []),
  ]);
}

type Prepared = Awaited<ReturnType<typeof prepare>>;

async function prepare({ root, workTree, snapshots, changes, start, oversight }: Job) {
  const nested = changes.map(({ path }) => path).filter((path) => isInNestedRepository(path, [root, workTree]));
  const own = changes.filter(({ path }) => !nested.includes(path));
  const started = await committedFiles(root, start);
  return { ...(await separate(snapshots, own, started, oversight?.signal)), started, nested };
}

async function onHead(job: Job): Promise<Landing> {
  const { root, workTree, snapshots, changes, message, rootIsLocked } = job;
  const prepared = await prepare(job);
  let hasCommitted = false;
  async function finish() {
    const outcome = await commitOnHead({
      ...prepared,
      root,
      message,
      inPlace: workTree === root,
      signing: job.oversight,
    });
    if ('obstacle' in outcome) return outcome;
    hasCommitted = outcome.hasCommitted;
    return null;
  }
  const failure = await (workTree === root ? finish() : applyToRoot(snapshots, changes, { rootIsLocked, finish }));
  if (failure) return onBranch(job, prepared, `Not committed, because ${failure.obstacle}.`);
  // The next checklist item builds on this one, and must not be separated from it as if it were the person's.
  openLedger(storeFolder(root), job.runId).noteHead(await readHead(root));
  const { nested } = prepared;
  const notes =
    nested.length > 0 ? [`Files left uncommitted because they are in another repository: ${listSome(nested)}.`] : [];
  const summary = hasCommitted ? 'Made 1 commit on the current branch.' : 'There was nothing left to commit.';
  return withNotes({ result: 'committed', summary }, notes);
}

/** Work that is only being kept is not signed, since nothing may stand in the way of that. */
async function asBranch(job: Job): Promise<Landing> {
  const prepared = await prepare(job);
  return onBranch(job, prepared).catch((error) => {
    if (!(error instanceof SigningFailed)) throw error;
    const apart = { ...job, branch: `${job.branch}-unsigned`, extend: false };
    return onBranch(apart, prepared, `Not landed, because ${error.message}.`);
  });
}

async function onBranch(job: Job, { changes, entangled, nested }: Prepared, failure?: string): Promise<Landing> {
  const signing = failure || job.mode === 'keep' ? undefined : job.oversight;
  const { root, start } = job;
  const notes = rescue(job.snapshots, nested, 'because they are in another repository');
  if (changes.length === 0)
    return withNotes({ result: 'nothing', summary: failure ?? 'There was nothing to commit.' }, notes);

  let parent = start;
  if (entangled.size > 0) {
    parent = await writeCommit(root, start, 'Uncommitted work that the run built on', entangled, signing);
    notes.push(
      `It builds on your uncommitted work in ${listSome([...entangled.keys()])}, which has a commit of its own before it.`,
    );
  }
  const tip = await writeCommit(
    root,
    parent,
    job.message,
    new Map(changes.map(({ path, after }) => [path, after])),
    signing,
  );
  const branch = await createBranch(root, job.branch, tip, job.extend);
  const where = `on the branch ${branch}, in 1 commit.`;
  if (failure) return withNotes({ result: 'kept', branch, summary: `${failure} The result is kept ${where}` }, notes);
  if (job.mode === 'keep')
    return withNotes({ result: 'kept', branch, summary: `The unfinished work is kept ${where}` }, notes);
  return withNotes({ result: 'branched', branch, commit: tip, summary: `The result is ${where}` }, notes);
}

/** A file inside a submodule or a nested repository cannot be part of the root's commits. */
export function isInNestedRepository(path: string, workTrees: string[]): boolean {
  // A link to a repository, which the maker has replaced with a folder, is none.
  const isNested = (workTree: string, folder: string) =>
    isRepositoryTop(join(workTree, folder)) && locate(workTree, folder).kind === 'folder';
  return parentsOf(path).some((parent) => workTrees.some((workTree) => isNested(workTree, parent)));
}

/** A large file is the maker's if it is new, or if a worktree's copy no longer has the original's mtime. */
function isMakers({ root, workTree }: LandRequest, path: string, atStart: string[]): boolean {
  if (!atStart.includes(path)) return true;
  const [copy, original] = [examine(workTree, path), examine(root, path)];
  return (
    copy.kind !== 'absent' && (original.kind === 'absent' || Math.abs(copy.stats.mtimeMs - original.stats.mtimeMs) > 1)
  );
}

function withNotes(landing: Landing, notes: string[]): Landing {
  return { ...landing, summary: [landing.summary, ...notes].join(' ') };
}
