import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentFault } from '../model/check.ts';
import type { Wait } from '../model/events.ts';
import { formatDuration, listSome } from '../model/format.ts';
import { Refusal } from '../model/refusal.ts';
import { unsavedPaths } from '../store/unsaved.ts';
import type { Run } from './run.ts';

const POLL_MS = 100;
const FIRST_BACKOFF_MS = 2000;
const LONGEST_BACKOFF_MS = 120_000;

/** Waits, as no work, until `isOver` or for `mostMs`. Says whether it was `isOver` that ended the wait. */
export async function waitFor(
  { record, control }: Run,
  wait: Omit<Wait, 'until'>,
  mostMs: number,
  isOver = () => false,
) {
  const [wallEnd, steadyEnd] = [Date.now() + mostMs, performance.now() + mostMs];
  record.append({ type: 'wait.started', ...wait, until: new Date(wallEnd).toISOString() });
  await control.idle(mostMs, async () => {
    // The wall clock runs on while a laptop sleeps, and the steady one cannot be set back.
    const hasTime = () => Date.now() < wallEnd && performance.now() < steadyEnd;
    while (hasTime() && !isOver() && !control.cancelled.aborted) await sleep(POLL_MS);
  });
  record.append({ type: 'wait.ended' });
  return isOver();
}

/** Waits out one invocation's rate limits and overloads, for `caps.wait` in all. `false` means give up. */
export function quotaWaiter(run: Run): (fault: AgentFault | undefined) => Promise<boolean> {
  let leftMs = run.caps.waitMs;
  let backoffMs = FIRST_BACKOFF_MS;
  return async (fault) => {
    if (fault?.kind !== 'rate-limit' && fault?.kind !== 'overload') return false;
    const untilReset = fault.resetsAt ? Date.parse(fault.resetsAt) - Date.now() : 0;
    if (leftMs <= 0 || untilReset > leftMs || run.control.stopsAfter(0).aborted) return false;
    const ms = Math.min(Math.max(untilReset, backoffMs), leftMs);
    leftMs -= ms;
    backoffMs = Math.min(backoffMs * 2, LONGEST_BACKOFF_MS);
    await waitFor(run, { why: 'quota', text: `${fault.message} Trying again in ${formatDuration(ms)}.` }, ms);
    return !run.control.cancelled.aborted;
  };
}

/** Donewhen never writes over unsaved changes, so it waits until these files are saved or closed. */
export async function waitUntilSaved(run: Run, root: string, paths: string[]): Promise<void> {
  const unsaved = () => {
    const all = unsavedPaths();
    return paths.filter((path) => all.has(join(root, path)));
  };
  const names = listSome(unsaved());
  if (!names) return;
  const text = `Save or close ${names}: Donewhen has to write there, and will not go over unsaved changes.`;
  if (await waitFor(run, { why: 'unsaved', text }, run.caps.waitMs, () => unsaved().length === 0)) return;
  throw new Refusal('unsaved', `The check could not be finished: ${names} has unsaved changes in an editor.`);
}
