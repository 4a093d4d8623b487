import { statSync } from 'node:fs';
import type { Activity, RunEvent } from '../model/events.ts';
import { applyEvent } from '../model/fold.ts';
import type { RunState } from '../model/state.ts';
import { type ActivityLine, tailActivity } from './activity.ts';
import { readRecord } from './history.ts';
import { interruption, isEvent, stamp } from './journal.ts';
import { tailLines } from './json-lines.ts';
import { liveRuns } from './lock/holders.ts';
import { isRunLive } from './lock.ts';
import { journalFile, runFolder, runsFolder } from './paths.ts';
import { poll } from './poll.ts';

export interface Follower {
  onEvent(event: RunEvent, state: RunState): void;
  onActivity?(activity: Activity): void;
}

/**
 * Replays a run and then follows it, in the order things happened. It waits for a run that has not begun, and resolves
 * on `signal` or after `run.ended`, which it supplies itself if the run was killed with no one left to write that.
 */
export async function followRun(folder: string, follower: Follower, signal?: AbortSignal): Promise<RunState | null> {
  const readEvents = tailLines<RunEvent>(journalFile(folder));
  const activity = activityQueue(folder, follower);
  let state = null as RunState | null;
  let latest = { seq: 0, end: 0 };

  function emit(event: RunEvent): void {
    if (state?.ending || signal?.aborted) return;
    state = applyEvent(state, event);
    if (state) follower.onEvent(event, state);
  }

  function readNew(): boolean {
    // Asked first: a run that is no longer live has nothing more to write.
    const wasDead = state !== null && !isRunLive(state.info.root, state.info.runId);
    for (const { value: event, start, end } of readEvents()) {
      if (!isEvent(event)) continue;
      activity.emitUpTo(start);
      if ('turn' in event) activity.enter(event.turn, event.attempt);
      latest = { seq: event.seq, end };
      emit(event);
    }
    if (state && !state.ending) activity.emitUpTo(wasDead ? Infinity : latest.end);
    if (state && wasDead) emit(stamp(interruption(state), latest.seq + 1, state.updatedAt));
    return Boolean(state?.ending);
  }

  await poll(40, readNew, signal);
  return state;
}

/** Calls back whenever a run of this root starts, ends or is removed, whichever process did it. */
export function watchRuns(root: string, onChange: () => void, signal: AbortSignal): void {
  const fingerprint = () => {
    const live = [...liveRuns(root)].map((runId) => [runId, readRecord(runFolder(root, runId), true)?.live]);
    return JSON.stringify([statSync(runsFolder(root), { throwIfNoEntry: false })?.mtimeMs, live]);
  };
  let seen = fingerprint();
  const compare = () => {
    const before = seen;
    seen = fingerprint();
    if (seen !== before) onChange();
  };
  void poll(250, compare, signal);
}

/** Reads the activity of each attempt's latest turn. */
function activityQueue(folder: string, { onActivity }: Follower) {
  const turns = new Map([[0, { turn: 0, read: tailActivity(folder, 0) }]]);
  let waiting: ActivityLine[] = [];
  return {
    enter(turn: number, attempt = 0): void {
      const isNew = turns.values().every((each) => turn > each.turn);
      if (isNew) turns.set(attempt, { turn, read: tailActivity(folder, turn) });
    },
    /** What was said while the journal was no longer than `length`. */
    emitUpTo(length: number): void {
      if (!onActivity) return;
      const lines = waiting.concat(...turns.values().map(({ read }) => read()));
      waiting = lines.filter(({ after }) => after > length);
      for (const { after, ...activity } of lines) if (!(after > length)) onActivity(activity);
    },
  };
}
