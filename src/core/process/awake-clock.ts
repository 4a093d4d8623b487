/** A longer gap between two readings is a laptop that slept or a process that was suspended, not work. */
const LONGEST_GAP_MS = 10_000;

/** A monotonic clock in milliseconds, which counts only the time that this process was awake. Read it often. */
export function awakeClock(): () => number {
  let awake = 0;
  let last = performance.now();
  return () => {
    const now = performance.now();
    if (now - last < LONGEST_GAP_MS) awake += now - last;
    last = now;
    return awake;
  };
}
