import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifPossible } from '../../model/if-possible.ts';
import { askJob, hasJobs } from '../windows/job.ts';
import { type ProcessScan, watchFamily } from './family.ts';
import { linuxTable } from './linux.ts';
import { psTable } from './ps.ts';

/** What a TERM handler starts in order to tidy up gets this long before it is sent TERM itself. */
const TIDY_MS = 400;
const KILL_AFTER_MS = 1500;
/** A process stuck in the kernel outlasts even KILL. */
const GIVE_UP_MS = 6000;
const UNSURE_MS = 200;

export interface ProcessTree {
  /** Notes who is in it now, so that one that later loses its parent and its marks is still known. */
  look(): void;
  suspend(): void;
  resume(): void;
  /** TERM, then KILL. Resolves when nothing of it is left. */
  end(): Promise<void>;
}

const trees = new Set<ProcessTree>();

/** The processes under `leaders` or with `mark`. None of them is older than `firstPid`. */
export function processTree(mark: string, leaders: readonly number[], firstPid?: number): ProcessTree {
  if (process.platform === 'win32') return windowsTree(leaders);
  const find = watchFamily(process.platform === 'linux' ? linuxTable(firstPid) : psTable, mark, leaders);
  const signalAll = (signal: NodeJS.Signals) => {
    for (const pid of find().pids) sendSignal(pid, signal);
  };
  return {
    look: () => void find(),
    suspend() {
      signalAll('SIGSTOP');
      // The second round catches what was forked during the first.
      signalAll('SIGSTOP');
    },
    resume: () => signalAll('SIGCONT'),
    end: () => endAll(find),
  };
}

/** Whether the process, or for a negative pid the group, exists and is ours to signal. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  return ifPossible(() => process.kill(pid, signal)) ?? false;
}

async function endAll(find: () => ProcessScan): Promise<void> {
  const began = performance.now();
  const asked = new Set<number>();
  for (let elapsed = 0; elapsed < GIVE_UP_MS; elapsed = performance.now() - began) {
    const { pids, unsure } = find();
    const alive = pids.filter((pid) => sendSignal(pid, elapsed < KILL_AFTER_MS ? 0 : 'SIGKILL'));
    // One that is gone by now may have forked first, which only another look shows.
    const settled = alive.length === 0 && (pids.length === 0 || elapsed > UNSURE_MS);
    if (settled && (!unsure || elapsed > UNSURE_MS)) return;

    if (asked.size === 0 || elapsed > TIDY_MS) {
      for (const pid of alive.filter((pid) => !asked.has(pid))) {
        asked.add(pid);
        sendSignal(pid, 'SIGTERM');
        // A suspended process hears nothing until it is woken.
        sendSignal(pid, 'SIGCONT');
      }
    }
    await sleep(Math.min(2 + elapsed / 2, 50));
  }
}

/** Each leader holds a job object, and Windows ends all that is in one when its holder goes. */
function windowsTree(leaders: readonly number[]): ProcessTree {
  const tell = (verb: 'suspend' | 'resume') => () => {
    for (const pid of leaders) askJob(verb, pid);
  };
  const end = async () => {
    const running = leaders.filter((pid) => sendSignal(pid, 0));
    if (running.length > 0 && !hasJobs()) return taskkill(running);
    for (const pid of running) sendSignal(pid, 'SIGKILL');
  };
  return { look() {}, suspend: tell('suspend'), resume: tell('resume'), end };
}

/** This can follow a tree only through processes that are still running. */
async function taskkill(leaders: readonly number[]): Promise<void> {
  const targets = leaders.flatMap((pid) => ['/PID', String(pid)]);
  await new Promise((resolve) => execFile('taskkill', ['/T', '/F', ...targets], { windowsHide: true }, resolve));
}

/**
 * Ctrl-Z reaches only this process, since each child has a session of its own. An agent would go on spending with
 * nothing to meter it, so the tree is suspended and resumed along with us, until the result is called.
 */
export function suspendAlong(tree: ProcessTree): () => void {
  if (process.platform === 'win32') return () => {};
  if (trees.size === 0) {
    // These are not chained, because in VS Code's extension host `process.on` returns nothing.
    process.on('SIGTSTP', suspend);
    process.on('SIGCONT', resume);
  }
  trees.add(tree);
  return () => {
    trees.delete(tree);
    if (trees.size === 0) process.off('SIGTSTP', suspend).off('SIGCONT', resume);
  };
}

function suspend(): void {
  for (const tree of trees) tree.suspend();
  process.kill(process.pid, 'SIGSTOP');
}

function resume(): void {
  for (const tree of trees) tree.resume();
}
