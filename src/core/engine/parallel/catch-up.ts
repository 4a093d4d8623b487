import { clip, listSome } from '../../model/format.ts';
import { changesDependencies } from '../../proof/dependencies.ts';
import { returnOutputs } from '../../workspace/copies/outputs.ts';
import { copyOf } from '../attempt/copy.ts';
import { mergeIntoFiles } from '../attempt/merge.ts';
import { runSetup } from '../attempt/setup.ts';
import { baseOf } from '../run.ts';
import type { SideAttempt } from './group.ts';

const LONGEST_PATCH = 20_000;

/** An attempt that works on items of a checklist. */
export interface Worker {
  readonly attempt: SideAttempt;
  /** The accepted work that its files are on top of. */
  base: string;
  /** The paths that its maker has changed for the present item. */
  readonly edited: Set<string>;
}

export interface Conflict {
  paths: string[];
  forMaker: string;
}

export function workerOn(attempt: SideAttempt): Worker {
  return { attempt, base: attempt.baseline.accepted, edited: new Set() };
}

/**
 * Merges into a worker's files all that has been accepted since it last did this. Where both changed the same lines the
 * accepted version stands, so that no file is ever left with conflict markers, and the maker gets its own as a patch.
 */
export async function catchUp(worker: Worker, { attempt: latest }: Worker): Promise<Conflict | undefined> {
  const { attempt, base, edited } = worker;
  const { run, files, baseline } = attempt;
  const own = files.latest.tree;
  let conflicts: string[] = [];
  if (latest !== attempt) {
    // Another maker's ignored files are a maker's here too, or they would pass for what the project always had.
    await returnOutputs(latest.copy.path, attempt.copy.path, latest.files.latest, latest.files.since);
    await files.record('maker');
    conflicts = await mergeIntoFiles(attempt, await files.snapshots.compare(base, baseline.accepted), 'theirs');
    files.touch(latest.files.touched);
    await updatePackages(worker, latest, own);
    run.record.append({ type: 'copy.synced', synced: latest.run.record.state.copy?.synced });
  }
  markLevel(worker);

  const paths = conflicts.filter((path) => edited.has(path) && path !== run.plan.listPath);
  if (paths.length === 0) return undefined;
  const { text } = await files.snapshots.patch(base, own, { paths });
  const what = `Other work on ${listSome(paths, 20)} was accepted while you changed the same lines.`;
  const advice = 'Those files now hold the accepted version. Keep it, and make your change again on top of it. It was:';
  return { paths, forMaker: `${what} ${advice}\n\n${clip(text, LONGEST_PATCH)}` };
}

/** Notes that the worker's files have all the accepted work. */
export function markLevel(worker: Worker): void {
  const { run, baseline } = worker.attempt;
  worker.base = baseline.accepted;
  run.record.append({ type: 'attempt.merged', from: worker.base });
}

/** Installed packages are in no snapshot. A worker that has installed none of its own takes those of the latest. */
async function updatePackages({ attempt, base }: Worker, latest: SideAttempt, own: string): Promise<void> {
  const { run, files, baseline, copy } = attempt;
  const hasChanged = (tree: string) => changesDependencies({ ...baseOf(attempt), tree: base }, tree);
  if (run.control.cancelled.aborted || !(await hasChanged(baseline.accepted))) return;
  if (run.loop.setup) return runSetup(attempt);
  if (await hasChanged(own)) return;
  await copyOf(latest, copy).update(files.latest.tree);
  await files.record('maker');
}
