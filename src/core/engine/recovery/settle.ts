import { existsSync } from 'node:fs';
import type { Ending } from '../../model/events.ts';
import { applyEvent, foldRun, lastSnapshot, type RunState } from '../../model/state.ts';
import { localSupervisor } from '../../process/supervisor.ts';
import { interruption, type Journal, openJournal, readJournal } from '../../store/journal.ts';
import { type Holder, markerOf } from '../../store/lock/holders.ts';
import { runFolder } from '../../store/paths.ts';
import { land } from '../../workspace/landing/land.ts';
import { openSnapshots, type Snapshots } from '../../workspace/snapshots.ts';
import { describeCollision, undoSwap } from '../../workspace/swap.ts';
import { recordUnfinished } from '../../workspace/unproven.ts';
import { removeWorktree } from '../../workspace/worktree.ts';
import { branchFor } from '../landing.ts';
import { notify } from '../notify.ts';
import { pendingSaves } from '../saves.ts';
import { frozenLoop } from '../start/frozen-loop.ts';
import { postponeHandover } from './handover.ts';

type Remains = Pick<Ending, 'snapshot' | 'changes' | 'landing'>;

/** Puts a dead holder's files back, ends its run, removes its worktree and notifies. The caller holds the lock. */
export async function settle(root: string, holder: Holder, detail?: string): Promise<void> {
  const { workTree, runId } = holder;
  const notices = (await undoSwap({ root, workTree })).map(describeCollision);
  if (!runId) return;
  const folder = runFolder(root, runId);
  const found = foldRun(readJournal(folder));
  const state = found && !found.ending ? await interrupt(found, workTree, notices, detail) : found;

  const landing = state?.ending?.landing;
  const hasNothingToLose = !state?.start || (landing !== undefined && landing.result !== 'failed');
  if (workTree !== root && (hasNothingToLose || !existsSync(workTree)))
    await removeWorktree({ root, worktree: workTree });
  // Under the dead holder's marker, so that the next recovery ends it if this one is killed too.
  const supervisor = { ...localSupervisor(), marker: markerOf(holder) };
  if (state) await notify(state, frozenLoop(folder), supervisor).catch(() => {});
}

async function interrupt(state: RunState, workTree: string, notices: string[], detail?: string) {
  const journal = openJournal(runFolder(state.info.root, state.info.runId));
  try {
    for (const text of notices) journal.append({ type: 'notice', text });
    const remains = await saveWork(state, workTree, journal).catch((error: Error): Remains => {
      const text = `No last snapshot could be taken, so the work is only in ${workTree}: ${error.message}`;
      journal.append({ type: 'notice', text });
      return postponeHandover(state.info);
    });
    return applyEvent(state, journal.append({ ...interruption(state), ...remains, detail }));
  } finally {
    journal.close();
  }
}

async function saveWork(state: RunState, workTree: string, journal: Journal): Promise<Remains> {
  const { start, info } = state;
  if (!start || !existsSync(workTree)) return {};
  const snapshots = await openSnapshots({ root: info.root, workTree, runId: info.runId });
  try {
    const files = await snapshots.take();
    const { tree } = files;
    // What has changed since a pause began is the person's.
    const left = (state.wait?.why === 'pause' && lastSnapshot(state)) || tree;
    const saves = pendingSaves(state, files);
    const origin = await snapshots.overlay(state.origin ?? start, saves);
    // In a worktree their saves are still to be landed.
    const checkpoint = await snapshots.overlay(
      state.checkpoint ?? state.origin ?? start,
      info.worktree ? new Map() : saves,
    );
    await recordUnfinished({ state, snapshots, known: { left, origin, checkpoint } });
    const remains = { snapshot: tree, changes: await snapshots.summarize(start, tree) };
    return info.worktree
      ? { ...remains, landing: await keepOnBranch(state, snapshots, start, tree, journal) }
      : remains;
  } finally {
    await snapshots.close();
  }
}

async function keepOnBranch(state: RunState, snapshots: Snapshots, start: string, tree: string, journal: Journal) {
  const { root, runId, loop } = state.info;
  const changedSince = async (from: string) => (await snapshots.compare(from, tree)).map(({ path }) => path);
  const wasAtWork = state.wait?.why === 'pause' || (state.turns.length > 0 && !state.turns.at(-1)?.maker);
  // A run that has named no paths yet holds nothing but what it brought in from an earlier one.
  const since = state.touched ? wasAtWork && lastSnapshot(state) : start;
  const paths = since ? await changedSince(since) : [];
  journal.append({ type: 'files.touched', paths });

  const touched = new Set([...(state.touched ?? []), ...paths]);
  // Accepted items are in the person's branch already.
  const from = frozenLoop(runFolder(root, runId))?.land === 'commit' ? (state.checkpoint ?? start) : start;
  return land({
    mode: 'keep',
    root,
    workTree: snapshots.workTree,
    runId,
    branch: branchFor(loop, runId),
    from,
    to: tree,
    message: `Unfinished work on ${loop}`,
    leaveOut: (await changedSince(from)).filter((path) => !touched.has(path)),
  });
}
