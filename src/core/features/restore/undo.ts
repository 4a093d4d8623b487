import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../model/refusal.ts';
import { readJson, writeJson } from '../../store/files.ts';
import { runFolder } from '../../store/paths.ts';
import { rescueVersions } from '../../workspace/landing/rescue.ts';
import { sameEntry } from '../../workspace/objects/trees.ts';
import type { Entries, Snapshots } from '../../workspace/snapshots.ts';
import { reversed, withPermissions, writeFiles } from '../../workspace/write.ts';
import type { RestorePlan, RestoreResult, RestoreStep } from './plan.ts';

/** One restore. Each of `undo` takes a file back, and its `basis` is the run's version that the restore put there. */
interface Restore {
  at: number;
  undo: RestoreStep[];
}

/** A run's restores, oldest first, and the run's versions that stayed in files which an undo had to leave. */
interface Restores {
  stack: Restore[];
  stayed: Pick<RestoreStep, 'path' | 'basis'>[];
}

/** The run whose restore is next to be undone, which need not be the latest run. */
export function lastRestored<Run extends { root: string; runId: string }>(runs: Run[]): Run | undefined {
  const restored = runs.flatMap((run) => readRestores(run.root, run.runId).stack.map(({ at }) => ({ run, at })));
  return restored.sort((a, b) => a.at - b.at).at(-1)?.run;
}

/** By path, the version of the run's that a restored file now rests on. Any other file rests on the run's last. */
export function restoredVersions(root: string, runId: string): Entries {
  const { stack, stayed } = readRestores(root, runId);
  const steps = [...stack.flatMap(({ undo }) => undo), ...stayed];
  return new Map(steps.flatMap(({ path, basis }) => (basis === undefined ? [] : [[path, basis] as const])));
}

/** The paths that a restore of this run has written, and that no undo has taken back. */
export function restoredPaths(root: string, runId: string): Set<string> {
  return new Set(readRestores(root, runId).stack.flatMap(({ undo }) => undo.map(({ path }) => path)));
}

export async function restoreUndoably(snapshots: Snapshots, plan: RestorePlan): Promise<RestoreResult> {
  const { root, runId, changes } = plan;
  const { stack, stayed } = readRestores(root, runId);
  const at = Math.max(Date.now(), (stack.at(-1)?.at ?? 0) + 1);
  const undo = changes.map(({ action, inDoubt, ...step }) => reversed(withPermissions(root, step)));
  // Noted first, so that a restore that is killed halfway can be undone too.
  writeRestores(root, runId, { stack: [...stack, { at, undo }], stayed });
  const result = await writeFiles(snapshots, changes);
  const written = new Set(result.written);
  const done = written.size > 0 ? [{ at, undo: undo.filter(({ path }) => written.has(path)) }] : [];
  writeRestores(root, runId, { stack: [...stack, ...done], stayed: stayed.filter(({ path }) => !written.has(path)) });
  return result;
}

export async function stepsToUndo(snapshots: Snapshots, runId: string): Promise<{ at: number; steps: RestoreStep[] }> {
  const latest = readRestores(snapshots.root, runId).stack.at(-1);
  if (!latest) throw new Refusal('no-restore', `Run ${runId} has no restore left, so there is nothing to undo.`);
  const steps: RestoreStep[] = [];
  for (const step of latest.undo) {
    const current = await snapshots.capture(step.path);
    if (sameEntry(current, step.next)) continue;
    steps.push({ ...step, why: sameEntry(current, step.expected) ? undefined : 'changed' });
  }
  return { at: latest.at, steps };
}

/** The restore leaves the stack only once each version that it replaced is back in place, or has been copied out. */
export async function undoLatest(snapshots: Snapshots, plan: RestorePlan): Promise<RestoreResult> {
  const { root, runId, changes, undoes } = plan;
  const { stack, stayed } = readRestores(root, runId);
  const latest = stack.pop();
  if (!latest || latest.at !== undoes)
    throw new Refusal('no-restore', 'There has been another restore or undo since the preview. Look at it again.');
  const result = await writeFiles(snapshots, changes);

  const written = new Set(result.written);
  const missed: RestoreStep[] = [];
  for (const step of latest.undo.filter(({ path }) => !written.has(path)))
    if (!sameEntry(await snapshots.capture(step.path), step.next)) missed.push(step);
  const rescued = await rescueVersions(
    snapshots,
    `undo-${latest.at}`,
    new Map(missed.map(({ path, next }) => [path, next])),
  );
  const stillThere = stayed.filter(({ path }) => !written.has(path));
  const newlyLeft = missed.filter(({ path }) => !stillThere.some((each) => each.path === path));
  writeRestores(root, runId, {
    stack,
    stayed: [...stillThere, ...newlyLeft.map(({ path, basis }) => ({ path, basis }))],
  });
  return { ...result, rescued, remaining: stack.length };
}

function readRestores(root: string, runId: string): Restores {
  const { file, singleUndo } = filesOf(root, runId);
  const restores = readJson<Restores>(file);
  if (restores) return restores;
  const undo = readJson<RestoreStep[]>(singleUndo);
  return { stack: undo ? [{ at: Math.floor(statSync(singleUndo).mtimeMs), undo }] : [], stayed: [] };
}

function writeRestores(root: string, runId: string, restores: Restores): void {
  const { file, singleUndo } = filesOf(root, runId);
  writeJson(file, restores);
  rmSync(singleUndo, { force: true });
}

/** Version 1 kept the latest restore alone, as `singleUndo`. */
function filesOf(root: string, runId: string) {
  const folder = runFolder(root, runId);
  return { file: join(folder, 'restores.json'), singleUndo: join(folder, 'undo-restore.json') };
}
