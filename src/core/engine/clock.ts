const TICK_MS = 50;
/** A longer gap between two ticks is a laptop that slept, not work. */
const LONGEST_TICK_MS = 10_000;

/** Counts working time. Setting the system's clock does not move it. */
export interface Clock {
  workMs(): number;
  /** Aborts once this much work has been done in all. */
  deadline(workMs: number): AbortSignal;
  /** Stands still while `wait` lasts. */
  standStill<T>(wait: () => Promise<T>): Promise<T>;
}

export function startClock(until: AbortSignal): Clock {
  const deadlines = new Map<number, AbortController>();
  let worked = 0;
  let last = performance.now();
  let isRunning = true;

  const tick = () => {
    const now = performance.now();
    if (isRunning && now - last < LONGEST_TICK_MS) worked += now - last;
    last = now;
    for (const [at, controller] of deadlines) if (worked >= at) controller.abort();
    return Math.round(worked);
  };
  const timer = setInterval(tick, TICK_MS).unref();
  until.addEventListener('abort', () => clearInterval(timer));

  return {
    workMs: tick,
    deadline(at) {
      const controller = deadlines.get(at) ?? new AbortController();
      deadlines.set(at, controller);
      tick();
      return controller.signal;
    },
    async standStill(wait) {
      tick();
      isRunning = false;
      try {
        return await wait();
      } finally {
        tick();
        isRunning = true;
      }
    },
  };
}
