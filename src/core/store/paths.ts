import { hash } from 'node:crypto';
import { basename, join, resolve } from 'node:path';
import { stateHome } from '../process/home.ts';

/** The state of one repository. These functions only name places: `makeFolder` makes them. */
export function treeFolder(root: string): string {
  return join(stateHome(), 'trees', nameFor(root));
}

export function runsFolder(root: string): string {
  return join(treeFolder(root), 'runs');
}

export function runFolder(root: string, runId: string): string {
  return join(runsFolder(root), runId);
}

export function journalFile(runFolder: string): string {
  return join(runFolder, 'journal.jsonl');
}

export function turnFolder(runFolder: string, turn: number): string {
  return join(runFolder, `turn-${turn}`);
}

export function promptFile(runFolder: string, turn: number): string {
  return join(turnFolder(runFolder, turn), 'prompt.md');
}

export function activityFile(runFolder: string, turn: number): string {
  return join(turnFolder(runFolder, turn), 'activity.jsonl');
}

/** A short file name that stands for a path, and that a person can recognise. */
export function nameFor(path: string): string {
  // The editor and the shell disagree about the case of a drive letter.
  const key = process.platform === 'win32' ? resolve(path).toLowerCase() : resolve(path);
  const readable = basename(key).replace(/[^\w-]/g, '_');
  return `${readable.slice(0, 24)}-${shortHash(key)}`;
}

export function shortHash(text: string): string {
  return hash('sha256', text).slice(0, 16);
}
