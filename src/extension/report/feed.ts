import { forReport, withJob } from '../../core/features/report/job.ts';
import type { Activity } from '../../core/model/events.ts';
import { advanceClock, type RunView, STOPPED_CLOCK } from '../../core/model/page.ts';
import type { RunState } from '../../core/model/state.ts';
import { followRun, watchRuns } from '../../core/store/follow.ts';
import type { RunRecord } from '../../core/store/history.ts';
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
  let job: RunState['job'];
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
      onEvent: (event, state) => {
        if (event.type === 'run.started') job = withJob(state).job;
        // A new turn replaces the lines of its own attempt. The others are still at work.
        const isReplaced = ({ attempt }: Activity) => event.type === 'turn.started' && attempt === event.attempt;
        update({
          state: { ...state, job },
          recent: view?.recent.filter((line) => !isReplaced(line)) ?? [],
          clock: advanceClock(view?.clock ?? STOPPED_CLOCK, event),
          continued: false,
        });
      },
      onActivity: (activity) => view && update({ ...view, recent: [...view.recent, activity].slice(-RECENT_LINES) }),
    },
    signal,
  );

  const lookForNext = () => {
    view &&= { ...view, state: forReport(view.state), continued: continuationOf(run) !== undefined };
    flush();
  };
  lookForNext();
  watchRuns(run.root, lookForNext, signal);
}

/** The run that continues this one or, once a later one of its loop has moved the files on, that one. */
export function continuationOf({ root, runId }: RunRef): string | undefined {
  const runs = listRuns(root, { limit: LATEST_RUNS });
  const own = runs.find((each) => each.runId === runId);
  const isLater = (each: RunRecord) =>
    own?.outcome === 'blocked' &&
    each.runId > runId &&
    each.loop === own.loop &&
    each.folder === own.folder &&
    each.trigger === 'person';
  return (runs.find(({ continues }) => continues === runId) ?? runs.findLast(isLater))?.runId;
}
