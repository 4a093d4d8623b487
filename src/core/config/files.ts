import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { Refusal } from '../model/refusal.ts';
import { stateHome } from '../process/home.ts';
import { entriesOf } from '../store/files.ts';
import { code, Mistake } from './values/mistake.ts';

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

/** The limit on a loop file, and on the files that it names. */
export const MOST_KB = 256;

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

/** A file's text without its byte order mark, or why there is none. */
export function readTextFile(path: string): string | Mistake {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return new Mistake('is not a file.');
    if (stats.size > MOST_KB * 1024) return new Mistake(`is larger than the limit of ${MOST_KB} KB.`);
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    return text.includes('\0') ? notUtf8() : text;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return notUtf8();
    return new Mistake(code === 'ENOENT' || code === 'ENOTDIR' ? 'does not exist.' : `cannot be read (${code}).`);
  }
}

function notUtf8(): Mistake {
  return new Mistake('is not UTF-8 text. Save it as UTF-8.');
}

/** Why a new loop cannot have this name, if it cannot. */
export function newLoopNameMistake(folder: string, name: string, personal = false): string | undefined {
  // Windows keeps the names of its devices, and the file will be checked out there too.
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u.test(name) || /^(?:con|prn|aux|nul|com\d|lpt\d)$/i.test(name)) {
    return `${code(name)} cannot be a loop's name. Use up to 64 letters, digits, dots, hyphens and underscores.`;
  }
  const taken = listLoops(folder).some(
    (loop) => loop.name.toLowerCase() === name.toLowerCase() && (personal || !loop.personal),
  );
  return taken ? `There is already a loop named ${code(name)}. Choose another name.` : loopNameMistake(name);
}

/** Writes a new loop file, never over another, and gives its path. */
export function saveLoop(folder: string, nameOrFileName: string, text: string, personal = false): string {
  const name = nameOrFileName.includes('/') ? nameOrFileName : loopNameOf(nameOrFileName);
  const mistake = newLoopNameMistake(folder, name, personal);
  if (mistake) throw new Refusal('bad-name', mistake);
  const file = join(personal ? personalLoopsFolder() : join(folder, LOOPS_FOLDER), `${name}.yaml`);
  try {
    mkdirSync(dirname(file), { recursive: true, ...(personal && { mode: 0o700 }) });
    writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    throw new Refusal('cannot-write', `${file} could not be written (${(error as NodeJS.ErrnoException).code}).`);
  }
  return file;
}
