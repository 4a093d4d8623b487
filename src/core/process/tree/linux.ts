import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { ifPossible } from '../../model/if-possible.ts';
import type { ProcessRow, ProcessTable } from './family.ts';
import { lockLimitOf } from './limit-mark.ts';

/**
 * Shell commands also carry their mark as the name of a file that is open here. A daemon that overwrites its
 * environment to set its title, as Redis and nginx do, still has that.
 */
export const MARK_DESCRIPTOR = 10;

/**
 * The processes from `firstPid` on. Pids are handed out in rising order, so until they start over no older process
 * needs reading. Look often enough to see them start over.
 */
export function linuxTable(firstPid = 0): ProcessTable {
  let first = firstPid;
  let highest = firstPid;
  return () => {
    const rows = new Map<number, ProcessRow>();
    // A process can fork and exit while the list is being read, so what started meanwhile is read too.
    for (let round = 0, from = first; round < 4; round++) {
      const last = lastPid();
      if (last < highest) first = from = 0;
      else if (round > 0 && last === highest) break;
      highest = last;
      for (const pid of readdirSync('/proc').map(Number)) {
        const row = pid >= from && readProcess(pid);
        if (row) rows.set(pid, row);
      }
      from = last + 1;
    }
    return [...rows.values()];
  };
}

export function readProcess(pid: number): ProcessRow | null {
  const stat = readProc(`${pid}/stat`);
  if (!stat) return null;
  // Numbered as in proc(5). The second field is the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const field = (number: number) => fields[number - 3] ?? '';
  const isDead = /[ZX]/.test(field(3)) && Number(field(20)) <= 1;
  const isThread = field(38) === '-1';
  if (isDead || isThread) return null;

  const marks = () => {
    const text = readProc(`${pid}/environ`);
    const mayBeStarting = text === '' && /[RD]/.test(field(3)) && field(6) !== '0';
    return { text: (text ?? '') + markedFile(pid), digits: lockLimitOf(pid).soft, mayBeStarting };
  };
  const [parent, group, session] = [Number(field(4)), Number(field(5)), Number(field(6))];
  return { pid, parent, group, session, started: field(22), marks };
}

export function readProc(path: string): string | undefined {
  return ifPossible(() => readFileSync(`/proc/${path}`, 'utf8'));
}

/** 0 where the kernel does not say. */
function lastPid(): number {
  return Number(readProc('sys/kernel/ns_last_pid') ?? 0);
}

function markedFile(pid: number): string {
  return ifPossible(() => readlinkSync(`/proc/${pid}/fd/${MARK_DESCRIPTOR}`)) ?? '';
}
