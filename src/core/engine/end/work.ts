import type { Loop } from '../../config/schema.ts';
import type { Landing } from '../../model/events.ts';
import { clip, listSome } from '../../model/format.ts';
import { describePullRequest, type PullRequest } from '../../model/pull-request.ts';
import { returnsToUser } from '../../model/state.ts';
import { pathInRoot } from '../../process/paths.ts';
import { folderOf } from '../../proof/conditions/kind.ts';
import type { WorkingFiles } from '../../workspace/authorship.ts';
import { returnOutputs } from '../../workspace/copies/outputs.ts';
import { filesUnder, isIgnored } from '../../workspace/ignored-files.ts';
import { reviewKeptFiles } from '../../workspace/kept-files.ts';
import { type LandRequest, land } from '../../workspace/landing/land.ts';
import { readRepository } from '../../workspace/repository.ts';
import type { Recorder } from '../recorder.ts';
import { branchNameFor, inert, titleOf } from './commit-message.ts';

/** What there is to land. Recovery puts one together from a killed run's journal. */
export interface Work {
  record: Pick<Recorder, 'state' | 'append'>;
  files: Pick<WorkingFiles, 'snapshots' | 'latest' | 'touched' | 'fromSetup' | 'hidden'>;
  /** Where the work that has not been committed begins. */
  accepted: string;
  loop: Pick<Loop, 'land' | 'done' | 'branch' | 'issue'>;
  rootIsLocked: boolean;
}

export type WorkRequest = Pick<LandRequest, 'mode' | 'from' | 'message'> & Partial<LandRequest>;

/** For work that is only in a copy: to the person's files if the copy stood in for them, and otherwise to a branch. */
export async function keepWork(work: Work, isDone = false): Promise<Landing> {
  const { state } = work.record;
  const title = titleOf({ state, loop: work.loop });
  const message = `${inert(clip(isDone ? title : `Unfinished: ${title}`, 72))}\n\nDonewhen-Run: ${state.info.runId}`;
  const pull = state.pullRequests?.at(-1);
  const branch = `${pull?.branch ?? branchOf(work)}-unfinished`;
  if (pull) {
    const rest = await landWork(work, {
      mode: 'keep',
      from: pull.head.tree,
      parent: pull.head.commit,
      message,
      branch,
    });
    return withPullRequests(state.pullRequests ?? [], rest);
  }
  if (returnsToUser(state)) return landWork(work, { mode: 'apply', from: syncedTree(work), message, branch });
  // Accepted items have landed already, if commits were asked for.
  const hasLanded = work.loop.land === 'commit' || work.loop.land === 'branch';
  return landWork(work, { mode: 'keep', from: hasLanded ? work.accepted : syncedTree(work), message, branch });
}

/** The pull request that the run's work now goes to. Only for `land: pr`. */
export function pullOf({ state }: Work['record']): PullRequest {
  return state.pullRequests?.at(-1) as PullRequest;
}

export function changePull(record: Work['record'], change: Partial<PullRequest>): void {
  const [known, index] = [pullOf(record), (record.state.pullRequests?.length ?? 1) - 1];
  const pull = { ...known, ...change };
  if (JSON.stringify(pull) !== JSON.stringify(known)) record.append({ type: 'pull.changed', index, pull });
}

function withPullRequests(pulls: PullRequest[], rest: Landing): Landing {
  const last = pulls.findLast(({ local }) => local);
  if (!last) return rest;
  const { url } = last;
  const summary = pulls.map(describePullRequest).filter(Boolean).join(' ');
  if (rest.result !== 'nothing') return { ...rest, url, summary: `${summary} ${rest.summary}` };
  return { result: 'branched', summary, url, branch: last.local, commit: last.head.commit };
}

/** Brings a copy's ignored outputs to the folder that it stands in for, and notes that the two are now the same. */
export async function finishReturn({ record, files: { snapshots, latest } }: Work): Promise<void> {
  const outputs = { ...latest, ignored: [...latest.ignored, ...latest.tooLarge] };
  await reviewKeptFiles(snapshots);
  const { returned, left } = await returnOutputs(
    snapshots.workTree,
    snapshots.root,
    outputs,
    record.state.copy?.since ?? 0,
  );
  const verdictOn = (path: string) => (returned.includes(path) ? 'maker' : 'other');
  for (const text of await reviewKeptFiles(snapshots, { turn: record.state.turns.length, verdictOn }))
    record.append({ type: 'notice', text });
  if (left.length > 0)
    record.append({ type: 'notice', text: `You changed ${listSome(left)} too, so your version stays.` });
  record.append({ type: 'copy.synced', synced: latest.tree, since: Date.now() });
}

export async function landWork(work: Work, request: WorkRequest): Promise<Landing> {
  const { info, copy } = work.record.state;
  const { root, runId } = info;
  const { snapshots, latest } = work.files;
  return land({
    root,
    runId,
    workTree: snapshots.workTree,
    rootIsLocked: work.rootIsLocked,
    branch: branchOf(work),
    to: latest.tree,
    leaveOut: await leftovers(work, request.from),
    ignored: copy && info.worktree ? ignoredWork(work) : [],
    ...request,
  });
}

export function branchOf({ record: { state }, loop }: Pick<Work, 'record' | 'loop'>): string {
  return loop.branch ?? branchNameFor(titleOf({ state, loop }), loop.issue?.number);
}

/**
 * What set-up and checks have left behind. A tracked file that a check wrote anew lands with the work, or the commit
 * would not be the tree that was proven.
 */
async function leftovers(work: Work, from: string): Promise<string[]> {
  const { snapshots, latest, touched } = work.files;
  const changed = await snapshots.changedPaths(from, latest.tree);
  const others = changed.filter((path) => !touched.has(path));
  if (others.length === 0 || others.length === changed.length) return others;
  const tracked = new Set((await readRepository(snapshots.root))?.tracked);
  return others.filter((path) => !tracked.has(path) || isFromSetup(work, path));
}

export function isFromSetup({ files }: Work, path: string): boolean {
  return files.fromSetup.has(path) && !files.touched.has(path);
}

/** The ignored files that the maker made, or that a condition asks for. */
function ignoredWork({ record, files, loop }: Work): string[] {
  const { info } = record.state;
  const wanted = loop.done.flatMap(
    (each) => (each.kind === 'file' && pathInRoot(info.root, folderOf(each, info), each.path)) || [],
  );
  const made = filesUnder(files.snapshots.workTree, files.hidden());
  return [...new Set([...wanted.filter((path) => isIgnored(files.latest, path)), ...made])];
}

/** The person's files, as far as the work knows them. */
export function syncedTree({ record: { state }, accepted }: Work): string {
  return state.copy?.synced ?? state.start ?? accepted;
}
