import type { CheckProgress, TimeSpent } from './events.ts';
import { formatDuration } from './format.ts';

/** `agent 3m, checks 41s, checker 12s, Donewhen 1s`. Whatever the others leave of the run's time is Donewhen's own. */
export function describeTime({ makerMs, checksMs, checkerMs }: TimeSpent, workMs: number): string {
  const parts = Object.entries({ agent: makerMs, checks: checksMs, checker: checkerMs }).filter(([, ms]) => ms > 0);
  const ownMs = workMs - makerMs - checksMs - checkerMs;
  if (ownMs >= 0) parts.push(['Donewhen', ownMs]);
  return parts.map(([name, ms]) => `${name} ${formatDuration(ms)}`).join(', ');
}

export function describeProgress({ ms, lastMs }: CheckProgress): string {
  const [now, last] = [formatDuration(ms), formatDuration(lastMs)];
  return ms > lastMs ? `${now}, longer than the last ${last}` : `${now} of about ${last}`;
}
