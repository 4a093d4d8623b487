import type { Landing } from '../../model/events.ts';
import { listSome, plural } from '../../model/format.ts';
import { examine, locate } from '../disk.ts';
import { explainFullDisk } from '../git.ts';
import { readHead } from '../head.ts';
import { openLedger, readLedger } from '../ledger.ts';
import { storeFolder } from '../objects/layout.ts';
import { isRepositoryTop } from '../root.ts';
import { openSnapshots, type Snapshots } from '../snapshots.ts';
import { applyToRoot } from './apply.ts';
import { commitOnHead } from './commit.ts';
import { branchTip, committedFiles, createBranch, writeCommits } from './history.ts';
import { separate, toDraft } from './separate.ts';
import { changesByPath, isInNestedRepository, type Patch, readPatches, rescue, type Step } from './steps.ts';

export interface LandRequest {
  /** `keep` is `branch` for unfinished work. */
  mode: 'apply' | 'commit' | 'branch' | 'keep';
  root: string;
  workTree: string;
  runId: string;
  /** The name to try first, also for work that cannot land as asked. */
  branch: string;
  /** The branch has this work's earlier steps, so these go on top of it. */
  extend?: boolean;
  steps: Step[];
  leaveOut: string[];
  /** Ignored files that are part of the work. No snapshot has them, so they are copied out of a worktree. */
  ignored?: string[];
}

interface Job extends LandRequest {
  snapshots: Snapshots;
  patches: Patch[];
  /** The commit that the run began on, or that it last landed. */
  start: string | null;
}

/**
 * Brings the maker's changes, and only those, to the person. The caller holds the lock of `workTree`. It never rejects:
 * after `failed` the work is still in `workTree`, and after any other result a worktree can be removed.
 */
export async function land(request: LandRequest): Promise<Landing> {
  try {
    const snapshots = await openSnapshots(request);
    return await landFrom(snapshots, request).finally(snapshots.close);
  } catch (error) {
    const why = (explainFullDisk(error) as Error).message.replace(/\.?$/, '.');
    return { result: 'failed', summary: `The work could not be landed and is still in ${request.workTree}: ${why}` };
  }
}

async function landFrom(snapshots: Snapshots, request: LandRequest): Promise<Landing> {
  const { root, workTree, runId, mode, steps, leaveOut } = request;
  if (mode === 'apply' && workTree === root)
    return { result: 'nothing', summary: 'The changes are already in your files.' };
  if (!isRepositoryTop(root)) throw new Error('it is not a git repository');
  const { snapshots: taken, head } = readLedger(storeFolder(root), runId);
  const patches = await readPatches(snapshots, taken, steps, leaveOut);
  const tip = request.extend ? await branchTip(root, request.branch) : null;
  const start = tip ?? (head === undefined ? await readHead(root) : head);
  const landing = await deliver({ ...request, snapshots, patches, start });
  const large = (taken.at(-1)?.tooLarge ?? []).filter((path) => isMakers(request, path, taken[0]?.tooLarge ?? []));
  const ignored =
    workTree === root ? [] : (request.ignored ?? []).filter((path) => locate(workTree, path).kind !== 'absent');
  return withNotes(landing, [
    ...rescue(snapshots, large, 'being over the size limit'),
    ...rescue(snapshots, ignored, 'being ignored'),
  ]);
}

async function deliver(job: Job): Promise<Landing> {
  const changes = changesByPath(job.patches);
  if (changes.size === 0) return { result: 'nothing', summary: 'There were no changes to land.' };
  if (job.mode === 'branch' || job.mode === 'keep') return onBranch(job, await prepare(job));
  if (job.mode === 'commit') return onHead(job);
  const failure = await applyToRoot(job.snapshots, changes);
  if (failure) return onBranch(job, await prepare(job), `Not applied, because ${failure.obstacle}.`);
  return { result: 'applied', summary: `Applied the changes to ${plural(changes.size, 'file')}.` };
}

type Prepared = Awaited<ReturnType<typeof prepare>>;

async function prepare({ root, workTree, snapshots, patches, start }: Job) {
  const paths = [...changesByPath(patches).keys()];
  const nested = paths.filter((path) => isInNestedRepository(path, [root, workTree]));
  const own = patches.map(({ message, changes }) => ({
    message,
    changes: changes.filter(({ path }) => !isInNestedRepository(path, [root, workTree])),
  }));
  const started = await committedFiles(root, start);
  return { ...(await separate(snapshots, own, started)), started, nested };
}

async function onHead(job: Job): Promise<Landing> {
  const { root, workTree, snapshots, patches } = job;
  const prepared = await prepare(job);
  let commits = 0;
  async function commit() {
    const outcome = await commitOnHead({ ...prepared, root, inPlace: workTree === root });
    if ('obstacle' in outcome) return outcome;
    commits = outcome.commits;
    return null;
  }
  const failure = await (workTree === root ? commit() : applyToRoot(snapshots, changesByPath(patches), commit));
  if (failure) return onBranch(job, prepared, `Not committed, because ${failure.obstacle}.`);
  // The next checklist item builds on this one, and must not be separated from it as if it were the person's.
  openLedger(storeFolder(root), job.runId).noteHead(await readHead(root));
  const { nested } = prepared;
  const notes = nested.length > 0 ? [`Left uncommitted, being in another repository: ${listSome(nested)}.`] : [];
  const summary =
    commits > 0 ? `Made ${plural(commits, 'commit')} on the current branch.` : 'There was nothing left to commit.';
  return withNotes({ result: 'committed', summary }, notes);
}

async function onBranch(job: Job, { patches, entangled, nested }: Prepared, failure?: string): Promise<Landing> {
  const notes = rescue(job.snapshots, nested, 'being in another repository');
  const drafts = patches.filter(({ changes }) => changes.length > 0).map(toDraft);
  const groundwork =
    entangled.size > 0 ? [{ message: 'Uncommitted work that the run built on', entries: entangled }] : [];
  const tip = await writeCommits(job.root, job.start, [...groundwork, ...drafts]);
  if (!tip || tip === job.start)
    return withNotes({ result: 'nothing', summary: failure ?? 'There was nothing to commit.' }, notes);

  const branch = await createBranch(job.root, job.branch, tip, job.extend);
  if (entangled.size > 0) {
    notes.push(
      `It builds on your uncommitted work in ${listSome([...entangled.keys()])}, which has a commit of its own before it.`,
    );
  }
  const where = `on the branch ${branch}, in ${plural(drafts.length, 'commit')}.`;
  if (failure) return withNotes({ result: 'kept', branch, summary: `${failure} The result is kept ${where}` }, notes);
  if (job.mode === 'keep')
    return withNotes({ result: 'kept', branch, summary: `The unfinished work is kept ${where}` }, notes);
  return withNotes({ result: 'branched', branch, summary: `The result is ${where}` }, notes);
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
