import { existsSync } from 'node:fs';
import { land } from '../../git/land.ts';
import { openSnapshots } from '../../git/snapshots.ts';
import { describeCollision, undoSwap } from '../../git/swap.ts';
import { removeWorktree } from '../../git/worktree.ts';
import { recordUnfinished } from '../../guard/inheritance.ts';
import type { Ending } from '../../model/events.ts';
import { applyEvent, foldRun, lastSnapshot, type RunState } from '../../model/state.ts';
import { localSupervisor } from '../../process/supervisor.ts';
import { branchFor } from '../../run/landing.ts';
import { interruption, openJournal, readJournal } from '../../store/journal.ts';
import { type Holder, markerOf } from '../../store/lock/holders.ts';
import { runFolder } from '../../store/paths.ts';
import { notify } from '../notify.ts';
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

async function interrupt(
  state: RunState,
  workTree: string,
  notices: string[],
  detail?: string,
): Promise<RunState | null> {
  const { root, runId } = state.info;
  const remains = await saveWork(state, workTree).catch((error: Error): Remains => {
    notices.push(`No last snapshot could be taken, so the work is only in ${workTree}: ${error.message}`);
    return postponeHandover(state.info);
  });
  const ending = { ...interruption(state), ...remains, detail };
  const journal = openJournal(runFolder(root, runId));
  try {
    for (const text of notices) journal.append({ type: 'notice', text });
    return applyEvent(state, journal.append(ending));
  } finally {
    journal.close();
  }
}

async function saveWork(state: RunState, workTree: string): Promise<Remains> {
  const { start, info } = state;
  const { root, runId, loop } = info;
  if (!start || !existsSync(workTree)) return {};
  const snapshots = await openSnapshots({ root, workTree, runId });
  let remains: Remains & { snapshot: string };
  try {
    const { tree } = await snapshots.take();
    remains = { snapshot: tree, changes: await snapshots.summarize(start, tree) };
    // What has changed since a pause began is the person's.
    const left = (state.wait?.why === 'pause' && lastSnapshot(state)) || tree;
    await recordUnfinished({ state, snapshots, known: { left } });
  } finally {
    await snapshots.close();
  }
  if (!info.worktree) return remains;

  // What `setup` made before the first turn is not work. What came from an earlier run is.
  const from = info.continues ? start : (state.turns[0]?.before ?? remains.snapshot);
  const steps = [{ from, to: remains.snapshot, message: `Unfinished work on ${loop}` }];
  const branch = branchFor(loop, runId);
  return { ...remains, landing: await land({ mode: 'keep', root, workTree, runId, branch, steps, leaveOut: [] }) };
}
