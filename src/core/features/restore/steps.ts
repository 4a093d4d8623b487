import type { RunState } from '../../model/state.ts';
import { pathInRoot } from '../../process/paths.ts';
import { readKeptFiles } from '../../workspace/kept-files.ts';
import { readLedger, unrecordedIn } from '../../workspace/ledger.ts';
import { mergeNeighbours } from '../../workspace/lines.ts';
import { mergeEntries } from '../../workspace/merge.ts';
import { coverOf } from '../../workspace/names.ts';
import { storeFolder } from '../../workspace/objects/layout.ts';
import { sameEntry } from '../../workspace/objects/trees.ts';
import type { Entry, Snapshots } from '../../workspace/snapshots.ts';
import { type FileHistory, fileHistories, targetOf } from './file-history.ts';
import type { RestoreOptions, RestoreStep, WhyLeft } from './plan.ts';
import { restoredVersions } from './undo.ts';

type Target = number | 'origin';

/** What takes the run's own changes since `target` out of the files as they are now. */
export async function stepsToTarget(
  snapshots: Snapshots,
  state: RunState,
  target: Target,
  { paths, includeTheirs = false }: RestoreOptions,
): Promise<RestoreStep[]> {
  const { root, runId, folder } = state.info;
  const point = targetOf(state, target);
  const now = await snapshots.take();
  const then = unrecordedIn(readLedger(storeFolder(root), runId).snapshots, point.tree);
  const ignored = new Set([...then.ignored, ...now.ignored]);
  const tooLarge = new Set([...then.tooLarge, ...now.tooLarge]);
  const workspace = pathInRoot(root, folder);
  const [onDisk, restored] = [await snapshots.entries(now.tree), restoredVersions(root, runId)];

  function whyLeft({ path, inDoubt }: FileHistory): WhyLeft | undefined {
    if (tooLarge.has(path)) return 'too-large';
    if (coverOf(ignored, path)) return 'ignored';
    const isOutside = workspace && !path.startsWith(`${workspace}/`);
    return isOutside && inDoubt && !includeTheirs && target !== 'origin' ? 'outside' : undefined;
  }

  const steps = await stepsForKeptFiles(snapshots, runId, target, includeTheirs);
  const kept = new Set(steps.map(({ path }) => path));
  for (const history of await fileHistories(snapshots, state, point, now.tree)) {
    const { path, inDoubt, last } = history;
    const expected = onDisk.get(path) ?? null;
    const base = restored.has(path) ? (restored.get(path) ?? null) : last;
    const result = includeTheirs
      ? { next: history.wanted, basis: history.wanted }
      : await withoutRunsChanges(snapshots, history, base, expected);
    const why = whyLeft(history);
    const isSettled = 'next' in result ? sameEntry(result.next, expected) : sameEntry(history.wanted, expected);
    // A file that no snapshot holds now only seems to be absent.
    const isUnseen = (why === 'ignored' || why === 'too-large') && !sameEntry(history.wanted, base);
    if (kept.has(path) || (isSettled && !isUnseen)) continue;
    steps.push({ path, expected, next: expected, inDoubt, ...result, ...(why && { why }) });
  }
  const wanted = paths && new Set(paths.flatMap((path) => [path, `${path}/`]));
  return steps.filter(({ path }) => !wanted || coverOf(wanted, path));
}

/** Two merges keep the person's work: of their edits during the run, and of what is on disk now on top of `base`. */
async function withoutRunsChanges(
  snapshots: Snapshots,
  { wanted, versions, userEdits }: FileHistory,
  base: Entry | null,
  onDisk: Entry | null,
): Promise<Pick<RestoreStep, 'next' | 'basis'> | { why: WhyLeft }> {
  if (userEdits === 'unknown') return { why: 'theirs' };
  let basis = wanted;
  for (const { before, after } of userEdits) {
    const merged = await mergeEntries(snapshots, { base: before, ours: basis, theirs: after }, mergeNeighbours);
    if (merged === 'conflict') return { why: 'conflict' };
    basis = merged;
  }
  // After `git stash` or `git checkout` the file is one of the run's own versions, and holds no later work.
  if (userEdits.length === 0 && versions.some((version) => sameEntry(version, onDisk))) return { next: basis, basis };
  const next = await mergeEntries(snapshots, { base, ours: onDisk, theirs: basis }, mergeNeighbours);
  if (next === 'conflict') return { why: 'conflict' };
  const isOnlyTheirs = userEdits.length > 0 && sameEntry(next, onDisk);
  return isOnlyTheirs ? { why: 'theirs' } : { next, basis };
}

/** The ignored files that the maker deleted or changed after `target`. They are never merged, since many are databases. */
async function stepsForKeptFiles(snapshots: Snapshots, runId: string, target: Target, includeTheirs: boolean) {
  const steps: RestoreStep[] = [];
  for (const { path, latest, damage } of readKeptFiles(snapshots.root, runId)) {
    if (!damage || target === 'origin' || damage.turn <= target) continue;
    const { before, permissions, inDoubt } = damage;
    const expected = await snapshots.capture(path);
    if (sameEntry(expected, before)) continue;
    const why = expected && !sameEntry(expected, latest) && !includeTheirs ? 'conflict' : undefined;
    steps.push({
      path,
      expected,
      next: before,
      permissions,
      isIgnored: true,
      inDoubt: inDoubt && expected !== null,
      why,
    });
  }
  return steps;
}
