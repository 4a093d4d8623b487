import type { Condition } from '../../config/schema.ts';
import { ifPossible } from '../../model/if-possible.ts';
import { keyOf, type Observation, type Observer, SLOW_MS } from '../../proof/observations.ts';
import type { Run } from '../run.ts';

const QUIET_MS = 10_000;
const EVERY_MS = 5000;
const LEAST_HANG_MS = 15 * 60_000;
const HANG_TIMES = 20;

/** While commands run that were slow the last time, tells the journal how far they are. */
export async function withProgress<T>(run: Run, conditions: readonly Condition[], work: () => Promise<T>): Promise<T> {
  const byCommand = new Map(conditions.map((condition) => [keyOf(condition), lastMsOf(run.observations, condition)]));
  const lastMs = [...byCommand.values()].reduce((sum, ms) => sum + ms, 0);
  if (lastMs < SLOW_MS) return work();

  run.record.append({ type: 'check.progress', ms: 0, lastMs });
  let ms = 0;
  const timer = setInterval(() => {
    ms += EVERY_MS;
    // A journal that cannot be written fails the check at its end, where the run can still be ended in order.
    if (ms >= QUIET_MS) ifPossible(() => run.record.append({ type: 'check.progress', ms, lastMs }));
  }, EVERY_MS);
  return work().finally(() => clearInterval(timer));
}

/** Says why the person has to wait, before a further run of a slow command or of a part of it. */
export function announceIfSlow({ record, observations }: Run, conditions: readonly Condition[], text: string): void {
  const isSlow = conditions.some((condition) => lastMsOf(observations, condition) >= SLOW_MS);
  if (isSlow && record.state.step !== text) record.append({ type: 'step.started', text });
}

/** How long the whole command took the last time, or 0. */
export function lastMsOf(observer: Pick<Observer, 'history'>, condition: Condition): number {
  return observer.history(condition).findLast(({ quick }) => !quick)?.ms ?? 0;
}

/** Under a time cap of many hours, a test that leaves a connection open must not take half of them. */
export function hangsAfterMs(history: readonly Observation[]): number | undefined {
  // A later failure may itself have hung, after its last test.
  const complete = history.filter(
    ({ status, tests, quick }, at) => !quick && (status === 'holds' || (at === 0 && tests?.passed && !tests.partial)),
  );
  const times = complete.flatMap(({ ms }) => ms ?? []);
  return times.length > 0 ? Math.max(LEAST_HANG_MS, HANG_TIMES * Math.max(...times)) : undefined;
}
