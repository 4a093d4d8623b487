import { recover } from '../../engine/recovery/recover.ts';
import { Refusal } from '../../model/refusal.ts';
import type { RunState } from '../../model/state.ts';
import { readRun } from '../../store/journal.ts';
import { acquireLock } from '../../store/lock.ts';
import { runFolder } from '../../store/paths.ts';
import { GitError } from '../../workspace/git.ts';
import { openSnapshots, type Snapshots } from '../../workspace/snapshots.ts';
import { undoSwap } from '../../workspace/swap.ts';
import { planOf, type RestoreOptions, type RestorePlan, type RestoreResult, type RestoreTarget } from './plan.ts';
import { stepsToTarget } from './steps.ts';
import { restoreUndoably, stepsToUndo, undoLatest } from './undo.ts';

/** The preview. It changes no file. */
export function planRestore(root: string, runId: string, target: RestoreTarget, options?: RestoreOptions) {
  return withRun(root, runId, (snapshots, state) => planWith(snapshots, state, target, options));
}

/** Does what the plan shows and no more: a file that has changed since the preview is skipped. */
export function applyRestore(plan: RestorePlan): Promise<RestoreResult> {
  return withRun(plan.root, plan.runId, (snapshots) => applyWith(snapshots, plan));
}

/** For a caller that holds the root's lock and has the run's snapshots open. */
export async function planWith(
  snapshots: Snapshots,
  state: RunState,
  target: RestoreTarget,
  options: RestoreOptions = {},
): Promise<RestorePlan> {
  const { root, runId } = state.info;
  if (target !== 'undo') return planOf({ root, runId, target }, await stepsToTarget(snapshots, state, target, options));
  const { at, steps } = await stepsToUndo(snapshots, runId);
  return planOf({ root, runId, target, undoes: at }, steps);
}

export function applyWith(snapshots: Snapshots, plan: RestorePlan): Promise<RestoreResult> {
  return plan.target === 'undo' ? undoLatest(snapshots, plan) : restoreUndoably(snapshots, plan);
}

async function withRun<T>(root: string, runId: string, work: (snapshots: Snapshots, state: RunState) => Promise<T>) {
  await recover(root);
  const state = readRun(runFolder(root, runId));
  if (!state) throw new Refusal('no-run', `There is no run ${runId} in ${root}.`);
  if (state.info.worktree) throw worktreeRefusal(state);
  using _lock = acquireLock(root, root, null);
  try {
    await undoSwap({ root, workTree: root });
    await using snapshots = await openSnapshots({ root, runId, onlyToCompare: true });
    return await work(snapshots, state);
  } catch (error) {
    throw error instanceof GitError
      ? new Refusal('no-snapshot', `Run ${runId} cannot be restored. ${error.message}`)
      : error;
  }
}

function worktreeRefusal({ info, ending }: RunState): Refusal {
  const landed = ending?.landing ? ` ${ending.landing.summary}` : '';
  return new Refusal(
    'worktree-run',
    `Run ${info.runId} worked in a worktree, so its snapshots are not earlier states of your files.${landed} \`donewhen diff ${info.runId}\` shows what it changed.`,
  );
}
