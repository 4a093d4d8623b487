import { awakeClock } from '../process/awake-clock.ts';

const TICK_MS = 50;

/** Counts working time. Setting the system's clock does not move it. */
export interface WorkClock {
  workMs(): number;
  /** Aborts once this much work has been done in all. */
  deadline(workMs: number): AbortSignal;
  /** Stands still while `wait` lasts. */
  standStill<T>(wait: () => Promise<T>): Promise<T>;
}

export function startClock(until: AbortSignal): WorkClock {
  const deadlines = new Map<number, AbortController>();
  let worked = 0;
  const awake = awakeClock();
  let last = 0;
  let isRunning = true;

  const tick = () => {
    const now = awake();
    if (isRunning) worked += now - last;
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
