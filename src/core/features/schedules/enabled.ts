import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stateHome } from '../../process/home.ts';
import { listFolder, readJson, realPath, writeJson } from '../../store/files.ts';
import { claimsIn, isAlive, lockFolder } from '../../store/lock/holders.ts';
import { nameFor, shortHash } from '../../store/paths.ts';

/** A loop, and the workspace folder that it runs in. */
export interface Scheduled {
  folder: string;
  name: string;
}

/** A person's word that one loop, with one content, may run unattended on this machine. */
export interface Consent extends Scheduled {
  root: string;
  file: string;
  cron: string;
  /** A hash of the loop as it was then. */
  content: string;
  /** Absent if it was given under 1.0, which meant `least` permissions and a worktree with no `.env`. */
  terms?: 2;
  enabledAt: string;
  nextAt: string;
}

/** What firings leave for the next. It outlasts the consent, and only the holder of the schedule's lock writes it. */
interface FiringHistory {
  /** It counts only under the consent that has the same `enabledAt`. */
  latest?: Pick<Schedule, 'enabledAt' | 'nextAt' | 'last'>;
  /** The failures that a maker has been paid for, each together with the files that it was seen on. */
  paidFor: { files: string; failure: string }[];
}

export interface Schedule extends Consent {
  /** The latest firing, in a sentence. */
  last?: string;
}

export function enabledSchedules(folder: string): Schedule[] {
  const all = schedulesOf(folder);
  return listFolder(all).flatMap((name) => {
    const consent = readJson<Consent>(join(all, name, 'consent.json'));
    if (!consent) return [];
    const { latest } = readFiringHistory(consent);
    return { ...consent, ...(latest?.enabledAt === consent.enabledAt && latest) };
  });
}

/** Those whose time has come, however many times over, and that nobody is firing now. */
export function dueSchedules(folder: string): Schedule[] {
  const isFiring = (schedule: Schedule) => claimsIn(lockFolder(schedule.root, scheduleFolder(schedule))).some(isAlive);
  return enabledSchedules(folder).filter((schedule) => isDue(schedule) && !isFiring(schedule));
}

export function isDue({ nextAt }: Schedule): boolean {
  return Date.parse(nextAt) <= Date.now();
}

export function giveConsent(consent: Consent): void {
  writeJson(join(scheduleFolder(consent), 'consent.json'), consent);
}

/** A run that it has already started carries on. */
export function disableSchedule(scheduled: Scheduled): void {
  rmSync(join(scheduleFolder(scheduled), 'consent.json'), { force: true });
}

export function readFiringHistory(scheduled: Scheduled): FiringHistory {
  return { paidFor: [], ...readJson<FiringHistory>(join(scheduleFolder(scheduled), 'memory.json')) };
}

export function updateFiringHistory(scheduled: Scheduled, change: Partial<FiringHistory>): void {
  writeJson(join(scheduleFolder(scheduled), 'memory.json'), { ...readFiringHistory(scheduled), ...change });
}

export function scheduleFolder({ folder, name }: Scheduled): string {
  return join(schedulesOf(folder), shortHash(name));
}

function schedulesOf(folder: string): string {
  return join(stateHome(), 'schedules', nameFor(realPath(folder)));
}
