/** Whoever ends the children if the process that started them cannot. */
export interface Supervisor {
  /** Children carry it in their environment, by which they are found after they have left their process group. */
  marker: string;
  /**
   * Reports a process group. Call the result once the group is gone. With `meteredMark`, the processes of that mark
   * spend money, and are suspended whenever this process is not there to meter them.
   */
  track(pid: number, meteredMark?: string): () => void;
}

/** Without a reaper: each child is still ended with all it started, as long as this process lives to do it. */
export function localSupervisor(): Supervisor {
  return { marker: crypto.randomUUID(), track: () => () => {} };
}
