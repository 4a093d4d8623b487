import { advanceClock, type RunView, STOPPED_CLOCK } from '../../core/model/page.ts';
import { followRun, watchRuns } from '../../core/store/follow.ts';
import { listRuns } from '../../core/store/history.ts';
import { runFolder } from '../../core/store/paths.ts';
import type { RunRef } from '../runs/target.ts';

const RECENT_LINES = 5;
const GATHER_MS = 60;
/** A run is taken up soon or never, so only the latest are searched for the one that did. */
const LATEST_RUNS = 100;

/** Calls `show` with a run as it stands, and again as it changes. A burst of events, such as a replay, is one call. */
export async function feedRun(run: RunRef, show: (view: RunView) => void, signal: AbortSignal): Promise<void> {
  let view: RunView | undefined;
  let timer: NodeJS.Timeout | undefined;
  const flush = () => {
    clearTimeout(timer);
    timer = undefined;
    if (view && !signal.aborted) show(view);
  };
  const update = (next: RunView) => {
    view = next;
    timer ??= setTimeout(flush, GATHER_MS);
  };

  await followRun(
    runFolder(run.root, run.runId),
    {
      onEvent: (event, state) =>
        update({
          state,
          recent: event.type === 'turn.started' ? [] : (view?.recent ?? []),
          clock: advanceClock(view?.clock ?? STOPPED_CLOCK, event),
          continued: false,
        }),
      onActivity: (activity) => view && update({ ...view, recent: [...view.recent, activity].slice(-RECENT_LINES) }),
    },
    signal,
  );

  const lookForNext = () => {
    view &&= { ...view, continued: continuationOf(run) !== undefined };
    flush();
  };
  lookForNext();
  watchRuns(run.root, lookForNext, signal);
}

/** The run that continues this one. */
export function continuationOf({ root, runId }: RunRef): string | undefined {
  return listRuns(root, { limit: LATEST_RUNS }).find(({ continues }) => continues === runId)?.runId;
}
