import type { Loop } from '../../config/schema.ts';
import { listSome } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { lastSnapshot, type RunState } from '../../model/state.ts';
import { pathInRoot } from '../../process/path-in-root.ts';
import type { Snapshot, Snapshots } from '../../workspace/snapshots.ts';
import { type Inheritance, inherit, ownerOf, readUnfinished } from '../../workspace/unproven.ts';
import { writeFiles } from '../../workspace/write.ts';
import { isIgnored } from '../files.ts';
import type { Workplace } from './workplace.ts';

export interface StartingPoint extends Inheritance {
  /** The person's files, and the same with the work of an earlier worktree brought in. */
  start: string;
  files: Snapshot;
  notices: string[];
}

/** Takes the first snapshot, and works out how much of it is an earlier maker's and has never been proven. */
export async function findStartingPoint(
  { snapshots, folder }: Workplace,
  loop: Loop,
  earlier?: RunState,
): Promise<StartingPoint> {
  const { root, workTree } = snapshots;
  const first = await snapshots.take();
  refuseIgnored(first, workTree, folder);
  const resumed = earlier?.info.worktree && workTree !== root ? earlier : undefined;
  const unfinished = readUnfinished(resumed ? ownerOf(resumed) : { root });
  const notices = resumed && unfinished ? await bringIn(snapshots, resumed) : [];
  const files = resumed ? await snapshots.take() : first;

  const inheritance = await inherit(snapshots, files, unfinished).catch(() => {
    if (unfinished && unfinished.left !== unfinished.origin) throw cannotInherit(unfinished.runId);
    return inherit(snapshots, files, null);
  });
  const loopFile = loop.file && pathInRoot(root, loop.file);
  if (!earlier && loopFile && inheritance.paths.includes(loopFile)) {
    const advice = `Look at it with \`donewhen diff ${inheritance.runId}\`; then edit or commit it, or run \`donewhen accept ${inheritance.runId}\`.`;
    throw new Refusal('loop-changed', `${loopFile} is as a maker left it, not as you wrote it. ${advice}`);
  }
  return { ...inheritance, start: first.tree, files, notices };
}

function refuseIgnored(files: Snapshot, workTree: string, folder: string): void {
  if (!isIgnored(files, `${pathInRoot(workTree, folder)}/`)) return;
  const why = `${folder} is ignored by the repository in ${workTree}, so nothing in it could be snapshotted or guarded.`;
  throw new Refusal('ignored-folder', `${why} Run \`git init\` in it.`);
}

function cannotInherit(runId: string): Refusal {
  const advice = `Look the files over, with \`git diff\` for one, and then run \`donewhen accept ${runId}\`.`;
  return new Refusal(
    'damaged',
    `The snapshots of run ${runId} are damaged, so its unproven work cannot be told from yours. ${advice}`,
  );
}

/** A new worktree has the person's files, so the work of the one that it continues is written over them. */
async function bringIn(snapshots: Snapshots, earlier: RunState): Promise<string[]> {
  const left = lastSnapshot(earlier);
  if (!earlier.start || !left) return [];
  const changes = await snapshots.compare(earlier.start, left);
  const touched = earlier.touched && new Set(earlier.touched);
  const writes = [];
  for (const { path, before, after } of changes.filter(({ path }) => touched?.has(path) ?? true)) {
    if ((await snapshots.capture(path))?.id !== after?.id) writes.push({ path, expected: before, next: after });
  }
  const paths = (await writeFiles(snapshots, writes)).skipped.map(({ path }) => path);
  return paths.length > 0
    ? [`You have changed ${listSome(paths)} since, so the earlier run's version is left out.`]
    : [];
}
