import { forReport } from '../../core/features/report/job.ts';
import { type Offer, offersFor } from '../../core/model/outcome.ts';
import type { RunState } from '../../core/model/state.ts';

/** The same as the report offers, also once the person has put the originals back. */
export function offersOf(state: RunState | null): Offer[] {
  return state?.ending ? offersFor(forReport(state), state.ending) : [];
}

/** When the quota that ended this run resets, if that is still to come. */
export function resetTime({ ending }: RunState): string | undefined {
  if (!ending?.resetsAt || Date.parse(ending.resetsAt) <= Date.now()) return undefined;
  const reset = new Date(ending.resetsAt);
  const weekday = reset.toDateString() === new Date().toDateString() ? undefined : 'short';
  return reset.toLocaleTimeString(undefined, { weekday, hour: 'numeric', minute: '2-digit' });
}
