import { rmSync } from 'node:fs';
import { type Identity, isRunning } from '../../process/identity.ts';
import { onLines } from '../../process/lines.ts';
import { type ProcessTree, processTree, sendSignal } from '../../process/tree/end.ts';
import { parseObject } from '../../store/files.ts';
import { reaperFile } from '../../store/lock/holders.ts';
import { poll } from '../../store/poll.ts';

/** What a reaper is responsible for. */
export interface ReaperTarget {
  root: string;
  runId: string | null;
  runner: Identity;
  marker: string;
}

/** One line from the runner. An empty one is a heartbeat. */
export interface Report {
  groups?: number[];
  /** The marks of the groups that spend money, by their leaders. */
  metered?: Record<number, string>;
  allowMs?: number;
}

export const BEAT_MS = 100;
/** A runner that has missed this many beats is not metering its agents either, so they are suspended until it is back. */
const HOLD_BEATS = 3;
/** A runner that is past its time and still answers is left to end the run itself. */
const SILENT_BEATS = 20;
const SUSPENDED = 'The runner stayed suspended past its caps and was ended. The files are as the maker left them.';

/** Waits for the runner to die or overstay, and then clears up after it. A runner that ends well kills this process. */
export async function keepWatch({ root, runId, runner, marker }: ReaperTarget): Promise<void> {
  // What ends the runner often goes to every process at once.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});

  const { groups, overstayed } = await listen();
  if (overstayed && isRunning(runner)) sendSignal(runner.pid, 'SIGKILL');
  const children = processTree(marker, groups).end();
  // The pipe closes a moment before the runner is gone, and until then its lock counts as held.
  await Promise.all([children, poll(5, () => !isRunning(runner), AbortSignal.timeout(10_000))]);

  try {
    const { recover } = await import('./recover.ts');
    await recover(root, overstayed && runId ? { [runId]: SUSPENDED } : {});
  } finally {
    if (runId) rmSync(reaperFile(root, runId), { force: true });
  }
}

function listen(): Promise<{ groups: number[]; overstayed: boolean }> {
  return new Promise((resolve) => {
    let groups: number[] = [];
    let metered: Record<number, string> = {};
    let held: ProcessTree[] = [];
    let leftMs = Infinity;
    let silentBeats = 0;
    onLines(process.stdin, (line) => {
      const report = parseObject<Report>(line);
      groups = report?.groups ?? groups;
      metered = report?.metered ?? metered;
      leftMs = report?.allowMs ?? leftMs;
      silentBeats = 0;
      for (const tree of held.splice(0)) tree.resume();
    });

    const finish = (overstayed: boolean) => {
      clearInterval(ticking);
      process.stdin.destroy();
      resolve({ groups, overstayed });
    };
    // Time is counted in ticks, not read from a clock: while the machine sleeps, there are none.
    const ticking = setInterval(() => {
      leftMs -= BEAT_MS;
      if (++silentBeats === HOLD_BEATS) {
        held = Object.entries(metered).map(([pid, mark]) => processTree(mark, [Number(pid)], Number(pid)));
        for (const tree of held) tree.suspend();
      }
      if (silentBeats > SILENT_BEATS && leftMs < 0) finish(true);
    }, BEAT_MS);
    for (const event of ['end', 'error']) process.stdin.once(event, () => finish(false));
  });
}
