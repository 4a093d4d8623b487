import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { parse } from 'node:path';
import { stateHome } from '../../process/home.ts';
import { identify } from '../../process/identity.ts';
import type { Supervisor } from '../../process/supervisor.ts';
import { processTree } from '../../process/tree/end.ts';
import { writeJson } from '../../store/files.ts';
import { markerOf, reaperFile } from '../../store/lock/holders.ts';
import { BEAT_MS, keepWatch, type ReaperTarget, type Report } from './watch.ts';

export interface Reaper extends Supervisor {
  /** If this process is suspended, or falls silent, once `ms` more have passed, it is killed and its run interrupted. */
  allow(ms: number): void;
  /** Ends whatever children remain, and then the reaper. */
  dismiss(): Promise<void>;
}

export interface ReaperOptions {
  /** The command line that starts our CLI. */
  self: string[];
  root: string;
  workTree: string;
  runId: string | null;
}

/** Starts a small process that clears up after this one if it dies. For the holder of the lock on `workTree`. */
export function startReaper({ self: [program = '', ...args], root, workTree, runId }: ReaperOptions): Reaper {
  const runner = identify();
  const marker = markerOf({ process: runner, workTree });
  const target: ReaperTarget = { root, runId, runner, marker };
  const reaper = spawn(program, [...args, '_reap', JSON.stringify(target)], {
    // Out of our process group and our folder, so that it outlives both.
    detached: true,
    cwd: parse(root).root,
    env: { ...process.env, DONEWHEN_HOME: stateHome(), ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  // The run can do without its reaper: the next command recovers what that would have.
  for (const emitter of [reaper, reaper.stdin]) emitter.on('error', () => {});
  const gone = new Promise((resolve) => reaper.once('exit', resolve).once('error', resolve));
  reaper.unref();
  if (runId && reaper.pid) writeJson(reaperFile(root, runId), identify(reaper.pid));

  const groups = new Set<number>();
  const metered: Record<number, string> = {};
  const send = (report: Report) => void reaper.stdin.write(`${JSON.stringify(report)}\n`);
  const beating = setInterval(() => send({}), BEAT_MS).unref();

  return {
    marker,
    track(pid, meteredMark) {
      if (meteredMark) metered[pid] = meteredMark;
      send({ groups: [...groups.add(pid)], metered });
      return () => {
        groups.delete(pid);
        delete metered[pid];
        send({ groups: [...groups], metered });
      };
    },
    allow: (ms) => send({ allowMs: ms }),
    async dismiss() {
      if (groups.size > 0) await processTree(marker, [...groups]).end();
      clearInterval(beating);
      reaper.ref();
      reaper.kill('SIGKILL');
      await gone;
      if (runId) rmSync(reaperFile(root, runId), { force: true });
    },
  };
}

/** The reaper process. The last of `argv` is what `startReaper` gave it. */
export function reap(argv: string[]): Promise<void> {
  return keepWatch(JSON.parse(argv.at(-1) ?? ''));
}
