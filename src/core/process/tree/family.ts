import { digitsOf } from './limit-mark.ts';

/** Lists every mark that a process is under, so that a run inside another run's check belongs to both. */
export const MARKS_VARIABLE = 'DONEWHEN_MARKS';

export interface ProcessScan {
  pids: number[];
  /** Some process could not be judged yet. */
  unsure: boolean;
}

/** One living process, as the operating system lists it. */
export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** Tells it from a later process with the same pid. */
  started: string;
  /**
   * Text that holds its marks, and the number that stands for one (see limit-mark.ts). A process that is just starting a
   * program has, for a moment, no environment to read.
   */
  marks(): { text: string; digits?: string; mayBeStarting: boolean };
}

export type ProcessTable = () => ProcessRow[];

/**
 * Finds the processes that descend from `leaders`: those that carry `mark`, those whose parent, group or session is
 * in the family, and those found by an earlier look, whatever they have shed since.
 */
export function watchFamily(table: ProcessTable, mark: string, leaders: readonly number[]): () => ProcessScan {
  const markDigits = digitsOf(mark);
  let known = new Map<number, string>();
  return () => {
    const rows = table().filter((row) => row.pid !== process.pid);
    const kin = kinByPid(rows);
    const family = new Map<number, string>();
    const adopt = (ancestor: number) => {
      const pending = [ancestor];
      for (const pid of pending) {
        for (const row of kin.get(pid) ?? []) {
          if (family.has(row.pid)) continue;
          family.set(row.pid, row.started);
          pending.push(row.pid);
        }
      }
    };

    for (const leader of leaders) adopt(leader);
    const unread: number[] = [];
    for (const row of rows) {
      if (family.has(row.pid)) continue;
      const { text, digits, mayBeStarting } = row.marks();
      const isMarked = text.includes(mark) || digits?.startsWith(markDigits);
      if (isMarked || known.get(row.pid) === row.started) adopt(row.pid);
      else if (mayBeStarting) unread.push(row.pid);
    }
    known = family;
    return { pids: [...family.keys()], unsure: unread.some((pid) => !family.has(pid)) };
  };
}

/** For each pid: that process, its children, and the members of the group or session that it leads. */
function kinByPid(rows: readonly ProcessRow[]): Map<number, ProcessRow[]> {
  const kin = new Map<number, ProcessRow[]>();
  for (const row of rows) {
    for (const pid of new Set([row.pid, row.parent, row.group, row.session])) {
      if (!kin.get(pid)?.push(row)) kin.set(pid, [row]);
    }
  }
  return kin;
}
