import { posix } from 'node:path';
import type { Landing } from '../../model/events.ts';
import { listSome } from '../../model/format.ts';
import type { TreeChange } from '../../workspace/snapshots.ts';
import type { Attempt } from '../run.ts';

const PROSE = /(?<!requirements[^/]*|CMakeLists)\.(md|rst|txt|adoc)$/i;

/**
 * Commits the work since `from` without the changes that may be the person's. If the pass may rest on one of those, the
 * rest would be a tree that nobody has proven, so nothing is committed. `commit` is given the tree to land.
 */
export async function commitWithoutDoubts(
  { files: { snapshots, latest, doubtful, touched } }: Attempt,
  from: string,
  commit: (to: string) => Promise<Landing>,
): Promise<Landing> {
  const changes = await snapshots.compare(from, latest.tree);
  // A new file that turned up during a check is left out as its output.
  const doubts = changes.filter(({ path, before }) => doubtful.has(path) && (before || touched.has(path)));
  if (doubts.length === 0) return commit(latest.tree);

  const certain = changes.flatMap(({ path, after }) => (after && !doubtful.has(path) ? [after] : []));
  const texts = await Promise.all(certain.map(snapshots.read));
  const mayBeNeeded = ({ path, before }: TreeChange) =>
    !PROSE.test(path) && (before || texts.some((text) => text.includes(posix.parse(path).name)));
  const named = listSome(
    doubts.map(({ path }) => path),
    10,
  );
  if (doubts.some(mayBeNeeded) || certain.length === 0)
    return {
      result: 'kept',
      summary: `Not committed, since the changes to ${named} may be yours. All of the work is in your files.`,
    };
  const landing = await commit(
    await snapshots.overlay(latest.tree, new Map(doubts.map(({ path, before }) => [path, before]))),
  );
  return { ...landing, summary: `${landing.summary} Left uncommitted, since the changes may be yours: ${named}.` };
}
