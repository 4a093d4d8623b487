import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { ifPossible } from '../model/if-possible.ts';
import { readProc, readProcess } from './tree/linux.ts';
import { parsePs, ps } from './tree/ps.ts';
import { askJob, hasJobs } from './windows/job.ts';

/** Names one process for good: its pid alone will be given to another. */
export interface Identity {
  pid: number;
  /** On Linux the boot and the clock tick. Elsewhere the time in milliseconds. */
  started: string;
  host: string;
}

/** `ps` gives whole seconds, and Node notes its own start a moment after the system does. */
const START_TOLERANCE_MS = 2000;
/** Asking the system costs a process, so its answer stands for as long as the pid is seen in use this often. */
const TRUST_MS = 5000;
const GONE = 'gone';
/** The kernel gives the first pid namespace this fixed number. */
const OUTSIDE_CONTAINERS = 'pid:[4026531836]';

let machine: { host: string; boot: string } | undefined;
const answers = new Map<string, { isSame: boolean; seenAt: number }>();

/** This process, or a child that it has just started. */
export function identify(pid = process.pid): Identity {
  const startTime = () => String(Math.round(pid === process.pid ? performance.timeOrigin : Date.now()));
  return { pid, started: process.platform === 'linux' ? linuxStart(pid) : startTime(), host: thisMachine().host };
}

export function isFromThisHost({ host }: Identity): boolean {
  return host === thisMachine().host;
}

/** Whether that very process is running on this machine. A suspended one is. */
export function isRunning({ pid, started }: Identity): boolean {
  if (process.platform === 'linux') return !started.endsWith(GONE) && linuxStart(pid) === started;
  const key = `${pid} ${started}`;
  if (!pidInUse(pid)) {
    answers.delete(key);
    return false;
  }
  const last = answers.get(key);
  const isFresh = last && Math.abs(Date.now() - last.seenAt) < TRUST_MS;
  const isSame = isFresh ? last.isSame : systemStartTime(pid) <= Number(started) + START_TOLERANCE_MS;
  answers.set(key, { isSame, seenAt: Date.now() });
  return isSame;
}

function linuxStart(pid: number): string {
  return `${thisMachine().boot} ${readProcess(pid)?.started ?? GONE}`;
}

function thisMachine(): { host: string; boot: string } {
  machine ??= { host: hostname() + containerSuffix(), boot: readProc('sys/kernel/random/boot_id')?.trim() ?? '' };
  return machine;
}

/** Containers can share a host name and a home folder, and yet not see each other's processes. */
function containerSuffix(): string {
  const namespace = ifPossible(() => readlinkSync('/proc/self/ns/pid')) ?? OUTSIDE_CONTAINERS;
  return namespace === OUTSIDE_CONTAINERS ? '' : ` ${namespace}`;
}

export function pidInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** `NaN` if there is no such process. */
function systemStartTime(pid: number): number {
  if (process.platform !== 'win32') {
    const [row] = parsePs(ps('-p', String(pid), '-o', 'pid=,ppid=,pgid=,stat=,lstart='));
    return row ? Date.parse(`${row.started} UTC`) : Number.NaN;
  }
  // With no way to ask, a pid in use is taken to be the same process.
  return hasJobs() ? Number.parseInt(askJob('started', pid), 10) : 0;
}
