import { spawnSync } from 'node:child_process';
import type { ProcessRow } from './family.ts';

const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w+ \w+ +\d+ [\d:]+ \d+)(.*)$/;

/** Every process, where there is no /proc. The environment follows the command, for one's own processes. */
export function psTable(): ProcessRow[] {
  const withEnvironment = process.platform === 'darwin' ? '-axEww' : 'axeww';
  return parsePs(ps(withEnvironment, '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='));
}

export function parsePs(output: string): ProcessRow[] {
  return output.split('\n').flatMap((line) => {
    const [, pid, parent, group, state, started = '', command = ''] = ROW.exec(line) ?? [];
    if (!state || state.startsWith('Z')) return [];
    const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(group) };
    return [{ ...ids, started, marks: () => ({ text: command, mayBeStarting: false }) }];
  });
}

export function ps(...args: string[]): string {
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  return spawnSync('/bin/ps', args, { env, encoding: 'utf8', maxBuffer: Infinity }).stdout ?? '';
}
