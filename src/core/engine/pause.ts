import { formatDuration } from '../model/format.ts';
import { checkWork } from './check/check.ts';
import { snapshot } from './files.ts';
import type { Run } from './run.ts';
import { waitFor } from './waits.ts';

/** A forgotten pause must not hold the work tree's lock for ever. */
const LONGEST_PAUSE_MS = 24 * 60 * 60_000;

/** Holds the run between turns if the person asked for that. What changes meanwhile is theirs, and gets a fresh check. */
export async function pauseIfAsked(run: Run): Promise<boolean> {
  const { control, record } = run;
  if (!control.pauseAsked) return false;
  const wait = { why: 'pause', text: 'Paused between turns.' } as const;
  const resumed = await waitFor(run, wait, LONGEST_PAUSE_MS, () => !control.pauseAsked);
  if (!resumed && !control.cancelled.aborted) {
    record.notice(`The pause reached its limit of ${formatDuration(LONGEST_PAUSE_MS)}.`);
    control.cancel();
  }
  const before = run.files.tree;
  await snapshot(run, 'person');
  if (!resumed || run.files.tree === before) return true;
  await checkWork(run, record.state.turns.length);
  return true;
}
