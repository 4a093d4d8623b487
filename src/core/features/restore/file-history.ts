import { blockingFinding } from '../../model/check.ts';
import { Refusal } from '../../model/refusal.ts';
import { snapshotAtEnd } from '../../model/spans.ts';
import { lastCheck, lastSnapshot, type RunState } from '../../model/state.ts';
import { readJournal } from '../../store/journal.ts';
import { runFolder } from '../../store/paths.ts';
import type { Entry, Snapshots, TreeChange } from '../../workspace/snapshots.ts';

/** What a run knows of one file that changed during it. */
export interface FileHistory {
  path: string;
  /** The file at the target, and as the run left it in the person's folder. */
  wanted: Entry | null;
  last: Entry | null;
  /** Every version that a snapshot of the run has. */
  versions: (Entry | null)[];
  /** The person's edits after the target, in order. Version 1 noted only that there were some. */
  userEdits: TreeChange[] | 'unknown';
  inDoubt: boolean;
}

/** `turn` is absent for the originals, which have all of the person's edits in them already. */
interface Point {
  tree: string;
  turn?: number;
}

export function targetOf(state: RunState, target: number | 'origin'): Point {
  const { info, start, origin, turns } = state;
  if (!start || !origin) throw new Refusal('no-snapshot', `Run ${info.runId} ended before it took a snapshot.`);
  // The version that the second check ran on, in which a shared file keeps the maker's part.
  if (target === 'origin')
    return { tree: blockingFinding(lastCheck(state), 'test-change')?.versions?.originals ?? origin };
  if (info.against)
    throw new Refusal('no-turn', `Run ${info.runId} only verified your files, so it has nothing to restore.`);
  if (target === 0) return { tree: start, turn: 0 };
  const turn = turns.find(({ number }) => number === target);
  if (!turn)
    throw new Refusal(
      'no-turn',
      `Run ${info.runId} has no turn ${target}. Its turns are 0 (the start) to ${turns.length}.`,
    );
  // A turn that was cut short has only the snapshot that was taken as the run ended.
  return {
    tree: turn.outcome?.snapshot ?? turn.maker?.snapshot ?? snapshotAtEnd(state, turn) ?? turn.before,
    turn: target,
  };
}

/** `now` is the files as they are, which stand in for the last snapshot of a run that could take none. */
export async function fileHistories(snapshots: Snapshots, state: RunState, target: Point, now: string) {
  const isRecorded = state.ending?.snapshot || state.copy || state.turns.at(-1)?.outcome || state.turns.length === 0;
  const end = (isRecorded && lastSnapshot(state)) || now;
  const last = state.copy?.synced ?? end;
  const [wanted, left] = [await snapshots.entries(target.tree), await snapshots.entries(last)];
  const { later, edited } = userEditsOf(state, target);
  const histories = new Map<string, FileHistory>();

  function historyOf(path: string): FileHistory {
    const isUnknown = state.theirs.includes(path) && !edited.has(path);
    const history = histories.get(path) ?? {
      path,
      wanted: wanted.get(path) ?? null,
      last: left.get(path) ?? null,
      versions: [],
      userEdits: isUnknown ? 'unknown' : (later.get(path) ?? []),
      inDoubt: false,
    };
    histories.set(path, history);
    return history;
  }

  for (const { path } of await snapshots.compare(target.tree, last)) historyOf(path);
  for (const { from, to, doubtful } of stretchesOf(state, end)) {
    for (const { path, before, after } of await snapshots.compare(from, to)) {
      // What set-up left in a copy never reached the person's folder.
      if (state.copy && !histories.has(path) && !state.touched?.includes(path)) continue;
      const history = historyOf(path);
      history.versions.push(before, after);
      history.inDoubt ||= doubtful?.includes(path) ?? !edited.has(path);
    }
  }
  return [...histories.values()];
}

/** The run from each snapshot to the next. A stretch with no list of what is `doubtful` is in doubt as a whole. */
function stretchesOf(state: RunState, end: string): { from: string; to: string; doubtful?: string[] }[] {
  const { start, turns, copy } = state;
  const points = [
    ...turns.flatMap(({ before, maker, outcome }) => [
      { to: before },
      ...(maker ? [{ to: maker.snapshot, doubtful: maker.doubtful }] : []),
      ...(outcome ? [{ to: outcome.snapshot }] : []),
    ]),
    { to: end },
  ];
  return points.map((point, at) => ({
    ...point,
    from: points[at - 1]?.to ?? start ?? end,
    // All but the first check ran in the copy, where nobody else was at work.
    ...(copy && at > 0 && { doubtful: [] }),
  }));
}

/** By path, the person's edits that came after the target, and all the paths whose edits are on record. */
function userEditsOf({ info }: RunState, { turn }: Point) {
  const events = readJournal(runFolder(info.root, info.runId));
  const reached = events.findLastIndex(
    (event) => (event.type === 'maker.ended' || event.type === 'turn.ended') && event.turn === turn,
  );
  const editsFrom = (index: number) =>
    events.slice(index).flatMap((event) => (event.type === 'files.edited' ? event.edits : []));
  const later = turn === 0 || reached !== -1 ? editsFrom(reached + 1) : [];
  return { later: Map.groupBy(later, ({ path }) => path), edited: new Set(editsFrom(0).map(({ path }) => path)) };
}
