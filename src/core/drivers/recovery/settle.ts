import { existsSync } from 'node:fs';
import { land } from '../../git/land.ts';
import { openSnapshots } from '../../git/snapshots.ts';
import { describeCollision, undoSwap } from '../../git/swap.ts';
import { removeWorktree } from '../../git/worktree.ts';
import { recordUnfinished } from '../../guard/inheritance.ts';
import type { Ending } from '../../model/events.ts';
import { foldRun, type RunState } from '../../model/state.ts';
import { branchFor } from '../../run/landing.ts';
import { interruption, openJournal, readJournal } from '../../store/journal.ts';
import type { Holder } from '../../store/lock/holders.ts';
import { runFolder } from '../../store/paths.ts';

type Remains = Pick<Ending, 'snapshot' | 'changes' | 'landing'>;

/** Puts a dead holder's files back, ends its run and removes its worktree. The caller holds the lock. */
export async function settle(root: string, { workTree, runId }: Holder, detail?: string): Promise<void> {
  const notices = (await undoSwap({ root, workTree })).map(describeCollision);
  if (!runId) return;
  const state = foldRun(readJournal(runFolder(root, runId)));
  const ending = state && (state.ending ?? (await interrupt(state, workTree, notices, detail)));

  const landing = ending?.landing;
  const hasNothingToLose = !state?.start || (landing !== undefined && landing.result !== 'failed');
  if (workTree !== root && (hasNothingToLose || !existsSync(workTree)))
    await removeWorktree({ root, worktree: workTree });
}

async function interrupt(state: RunState, workTree: string, notices: string[], detail?: string): Promise<Ending> {
  const { root, runId } = state.info;
  const remains = await saveWork(state, workTree).catch((error: Error): Remains => {
    notices.push(`No last snapshot could be taken, so the work is only in ${workTree}: ${error.message}`);
    return {};
  });
  const ending = { ...interruption(state), ...remains, detail };
  const journal = openJournal(runFolder(root, runId));
  try {
    for (const text of notices) journal.append({ type: 'notice', text });
    journal.append(ending);
    return ending;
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
    await recordUnfinished({ state, snapshots, known: { left: tree } });
  } finally {
    await snapshots.close();
  }
  if (!info.worktree) return remains;

  const steps = [{ from: start, to: remains.snapshot, message: `Unfinished work on ${loop}` }];
  const branch = branchFor(loop, runId);
  return { ...remains, landing: await land({ mode: 'keep', root, workTree, runId, branch, steps, leaveOut: [] }) };
}
