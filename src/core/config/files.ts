import { readdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { stateHome } from '../process/home.ts';

export interface LoopFile {
  name: string;
  /** Absolute. */
  file: string;
  /** It lives in the person's own folder, and shows in every workspace. */
  personal: boolean;
}

export const LOOPS_FOLDER = '.donewhen';
export const LOOP_EXTENSION = /\.ya?ml$/i;
export const START_THERE = 'Start Donewhen there: it works on the folder that it is started in.';

/** The folder's loops by name, then the personal ones that they do not hide. */
export function listLoops(folder: string): LoopFile[] {
  const own = loopsIn(join(folder, LOOPS_FOLDER), false);
  const names = new Set(own.map(({ name }) => name));
  return [...own, ...loopsIn(personalLoopsFolder(), true).filter(({ name }) => !names.has(name))];
}

/** What to say to someone who has no loop here. */
export function whereToGetLoops(folder: string): string {
  const above = folderAboveWith(folder, () => true);
  return above ? `There are loops in ${above}. ${START_THERE}` : 'Write one with `donewhen init`.';
}

/** The nearest folder above this one that has such a loop of its own. */
export function folderAboveWith(folder: string, isWanted: (loop: LoopFile) => boolean): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  return loopsIn(join(parent, LOOPS_FOLDER), false).some(isWanted) ? parent : folderAboveWith(parent, isWanted);
}

/** A loop file's path as messages give it. */
export function shownPath(folder: string, file: string): string {
  const fromFolder = relative(folder, file);
  return fromFolder.startsWith('..') ? file : fromFolder;
}

export function personalLoopsFolder(): string {
  return join(stateHome(), 'loops');
}

export function loopNameOf(file: string): string {
  return basename(file).replace(LOOP_EXTENSION, '');
}

/** Why no loop can have this name, if none can. */
export function loopNameMistake(name: string): string | undefined {
  return name.toLowerCase() === 'config' ? 'The name `config` is reserved.' : undefined;
}

function loopsIn(folder: string, personal: boolean): LoopFile[] {
  return entriesOf(folder)
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.') && LOOP_EXTENSION.test(entry.name))
    .map((entry) => ({ name: loopNameOf(entry.name), file: join(folder, entry.name), personal }))
    .filter(({ name }) => !loopNameMistake(name))
    .sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1));
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
