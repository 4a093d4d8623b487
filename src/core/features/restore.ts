import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { recover } from '../engine/recovery/recover.ts';
import { blockingFinding } from '../model/check.ts';
import { Refusal } from '../model/refusal.ts';
import { lastCheck, type RunState } from '../model/state.ts';
import { readJson, writeJson } from '../store/files.ts';
import { readRun } from '../store/journal.ts';
import { acquireLock } from '../store/lock.ts';
import { runFolder } from '../store/paths.ts';
import { unsavedPaths } from '../store/unsaved.ts';
import { GitError } from '../workspace/git.ts';
import { readLedger, unrecordedIn } from '../workspace/ledger.ts';
import { coverOf } from '../workspace/names.ts';
import { storeFolder } from '../workspace/objects/layout.ts';
import { sameEntry } from '../workspace/objects/trees.ts';
import { openSnapshots, type Snapshots } from '../workspace/snapshots.ts';
import { undoSwap } from '../workspace/swap.ts';
import {
  reversed,
  type Skipped,
  type Write,
  type WriteResult,
  withPermissions,
  writeFiles,
} from '../workspace/write.ts';

/** A turn (0 is the start), the files that the work is judged against, or the state before the latest restore. */
export type RestoreTarget = number | 'origin' | 'undo';

export interface RestoreOptions {
  /** Only these files or folders. */
  paths?: string[];
  /** Also the files that the person saved during the run. */
  includeTheirs?: boolean;
}

export interface RestorePlan {
  root: string;
  runId: string;
  target: RestoreTarget;
  /** What would happen to each path. */
  changes: (Write & { action: 'overwrite' | 'create' | 'delete' })[];
  /** Paths that differ from the target and stay as they are. */
  left: { path: string; why: WhyLeft }[];
}

export type WhyLeft = 'theirs' | 'ignored' | 'too-large' | Skipped['why'];

/** `skipped` has the files that were planned and then, at the last moment, not written. */
export type RestoreResult = WriteResult;

export const WHY_LEFT: Record<WhyLeft, string> = {
  theirs: 'you saved it during the run',
  ignored: 'it is ignored, or was then',
  'too-large': 'it is too large for a snapshot, or was then',
  changed: 'it has been edited since',
  unsaved: 'an editor has unsaved changes to it',
  'in-the-way': 'something that no snapshot holds is in the way',
};

/** The preview. It changes no file. */
export async function planRestore(
  root: string,
  runId: string,
  target: RestoreTarget,
  { paths, includeTheirs }: RestoreOptions = {},
): Promise<RestorePlan> {
  return withRun(root, runId, async (snapshots, state) => {
    const candidates = await (target === 'undo' ? undoing(snapshots, runId) : restoring(snapshots, state, target));
    const wanted = paths && new Set(paths.flatMap((path) => [path, `${path}/`]));
    const theirs = new Set(includeTheirs || target === 'undo' ? [] : state.theirs);
    const unsaved = unsavedPaths();
    const plan: RestorePlan = { root, runId, target, changes: [], left: [] };
    for (const { why: known, ...write } of candidates.filter(({ path }) => !wanted || coverOf(wanted, path))) {
      const { path, expected, next } = write;
      const why = known ?? (theirs.has(path) ? 'theirs' : unsaved.has(join(root, path)) ? 'unsaved' : undefined);
      if (why) plan.left.push({ path, why });
      else plan.changes.push({ ...write, action: !next ? 'delete' : expected ? 'overwrite' : 'create' });
    }
    return plan;
  });
}

/** Does what the plan shows and no more: a file that has changed since the preview is skipped. */
export function applyRestore({ root, runId, changes }: RestorePlan): Promise<RestoreResult> {
  return withRun(root, runId, async (snapshots) => {
    const file = undoFile(root, runId);
    const earlier = readJson<Write[]>(file);
    // Noted first, so that a restore that is killed halfway can be undone too.
    writeJson(
      file,
      changes.map(({ action, ...write }) => reversed(withPermissions(root, write))),
    );
    const result = await writeFiles(snapshots, changes);
    if (result.written.length > 0) return result;
    if (earlier) writeJson(file, earlier);
    else rmSync(file);
    return result;
  });
}

/** The run that the latest restore went back to, which need not be the latest run. */
export function lastRestored<Run extends { root: string; runId: string }>(runs: Run[]): Run | undefined {
  const restored = runs.flatMap((run) => {
    const at = statSync(undoFile(run.root, run.runId), { throwIfNoEntry: false })?.mtimeMs;
    return at === undefined ? [] : [{ run, at }];
  });
  return restored.sort((a, b) => b.at - a.at)[0]?.run;
}

type Candidate = Write & { why?: WhyLeft };

async function withRun<T>(root: string, runId: string, work: (snapshots: Snapshots, state: RunState) => Promise<T>) {
  await recover(root);
  const state = readRun(runFolder(root, runId));
  if (!state) throw new Refusal('no-run', `There is no run ${runId} in ${root}.`);
  if (state.info.worktree) throw worktreeRefusal(state);
  const lock = acquireLock(root, root, null);
  try {
    await undoSwap({ root, workTree: root });
    const snapshots = await openSnapshots({ root, runId, onlyToCompare: true });
    return await work(snapshots, state).finally(snapshots.close);
  } catch (error) {
    throw error instanceof GitError
      ? new Refusal('no-snapshot', `Run ${runId} cannot be restored. ${error.message}`)
      : error;
  } finally {
    lock.release();
  }
}

async function restoring(snapshots: Snapshots, state: RunState, target: number | 'origin'): Promise<Candidate[]> {
  const tree = snapshotAt(state, target);
  const then = unrecordedIn(readLedger(storeFolder(snapshots.root), state.info.runId).snapshots, tree);
  const now = await snapshots.take();
  const ignored = new Set([...then.ignored, ...now.ignored]);
  const tooLarge = new Set([...then.tooLarge, ...now.tooLarge]);
  const changes = await snapshots.compare(now.tree, tree);
  return changes
    .map(({ path, before, after }): Candidate => {
      const why = tooLarge.has(path) ? 'too-large' : coverOf(ignored, path) ? 'ignored' : undefined;
      return { path, expected: before, next: after, why };
    })
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

async function undoing(snapshots: Snapshots, runId: string): Promise<Candidate[]> {
  const writes = readJson<Write[]>(undoFile(snapshots.root, runId));
  if (!writes) throw new Refusal('no-restore', `Run ${runId} has not been restored, so there is nothing to undo.`);
  const candidates: Candidate[] = [];
  for (const write of writes) {
    const current = await snapshots.capture(write.path);
    if (sameEntry(current, write.next)) continue;
    candidates.push({ ...write, why: sameEntry(current, write.expected) ? undefined : 'changed' });
  }
  return candidates;
}

function snapshotAt(state: RunState, target: number | 'origin'): string {
  const { info, start, origin, turns, ending } = state;
  if (!start || !origin) throw new Refusal('no-snapshot', `Run ${info.runId} ended before it took a snapshot.`);
  // The version that the second check ran on, in which a shared file keeps the maker's part.
  if (target === 'origin') return blockingFinding(lastCheck(state), 'test-change')?.versions?.originals ?? origin;
  if (target === 0) return start;
  const turn = turns.find(({ number }) => number === target);
  if (!turn)
    throw new Refusal(
      'no-turn',
      `Run ${info.runId} has no turn ${target}. Its turns are 0 (the start) to ${turns.length}.`,
    );
  // A turn that was cut short has only the snapshot that was taken as the run ended.
  return turn.outcome?.snapshot ?? turn.maker?.snapshot ?? ending?.snapshot ?? turn.before;
}

function worktreeRefusal({ info, ending }: RunState): Refusal {
  const landed = ending?.landing ? ` ${ending.landing.summary}` : '';
  return new Refusal(
    'worktree-run',
    `Run ${info.runId} worked in a worktree, so its snapshots are not earlier states of your files.${landed} \`donewhen diff ${info.runId}\` shows what it changed.`,
  );
}

function undoFile(root: string, runId: string): string {
  return join(runFolder(root, runId), 'undo-restore.json');
}
