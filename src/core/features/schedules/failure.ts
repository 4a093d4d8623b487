import { isUnmet } from '../../model/check.ts';
import type { Ending } from '../../model/events.ts';
import type { RunState } from '../../model/state.ts';
import { fingerprint } from '../../readers/fingerprint.ts';
import { openSnapshots } from '../../workspace/snapshots.ts';
import { type Consent, scheduleFolder } from './enabled.ts';

/** After these the maker has not had its try, so the same failure is still worth one. */
const NOT_TRIED: Ending['reason'][] = ['agent-error', 'quota', 'interrupted', 'internal-error'];

/** One name for the loop and the person's files, as both are now. The caller holds the schedule's lock. */
export async function filesKey(schedule: Consent): Promise<string> {
  const snapshots = await openSnapshots({ root: schedule.root, runId: null, indexOf: scheduleFolder(schedule) });
  const { tree } = await snapshots.take().finally(snapshots.close);
  return `${schedule.content} ${tree}`;
}

/** One name for what a run's first check found. */
export function failureKey({ info, firstCheck }: RunState): string {
  const unmet = firstCheck?.conditions.filter(isUnmet) ?? [];
  const lines = unmet.flatMap(({ name, kind, summary, failures, excerpt = '' }) =>
    // A judge words the same finding anew each time.
    kind === 'judge' ? [name] : [name, summary, ...failures.map((failure) => failure.name), excerpt],
  );
  // Each run has a worktree of its own, whose path is named after it.
  return fingerprint(lines.join('\n').replaceAll(info.runId, ''));
}

/** Also true of a run that ended done: until its result is merged, the same files fail in the same way. */
export function wasTried({ turns, ending }: RunState): boolean {
  return turns.length > 0 && ending !== null && !NOT_TRIED.includes(ending.reason);
}
