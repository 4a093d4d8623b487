import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { ifPossible } from '../../model/if-possible.ts';

/**
 * A daemon can shed its parent, its session, its environment and its open files, but it keeps its resource limits, and
 * anyone may read them. Linux has long ignored the limit on file locks, so a child's mark is also written there, as a
 * number: twelve digits for its supervisor, and six for the child.
 */
const LIMIT = /^Max file locks +(\S+) +(\S+)/m;

/** The digits that stand for `MARKER.CHILD.`. Those for `MARKER` alone are the start of all its children's. */
export function digitsOf(mark: string): string {
  const [marker = '', child] = mark.split('.');
  const supervisor = 1e11 + (Number.parseInt(hash('sha256', marker).slice(0, 12), 16) % 8e11);
  return `${supervisor}${child?.padStart(6, '0').slice(-6) ?? ''}`;
}

/** A process's limit on file locks, if it can be read. */
export function lockLimitOf(pid: number | 'self'): { soft?: string; hard?: string } {
  const [, soft, hard] = LIMIT.exec(ifPossible(() => readFileSync(`/proc/${pid}/limits`, 'utf8')) ?? '') ?? [];
  return { soft, hard };
}
