import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../model/refusal.ts';
import { LOOPS_FOLDER, listLoops, loopNameMistake, loopNameOf, personalLoopsFolder } from './files.ts';
import { code } from './values/mistake.ts';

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
