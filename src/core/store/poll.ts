import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Calls `look` now and then every `ms`, until it returns true or `signal` aborts. File watchers are not used: they
 * run out, miss events on network drives and cannot watch what does not exist yet, while a look costs microseconds.
 */
export async function poll(ms: number, look: () => unknown, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && look() !== true) await sleep(ms, undefined, { signal }).catch(() => {});
}
