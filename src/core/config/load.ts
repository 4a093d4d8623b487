import { existsSync } from 'node:fs';
import { basename, normalize, resolve } from 'node:path';
import { listSome } from '../model/format.ts';
import { Refusal } from '../model/refusal.ts';
import {
  folderAboveWith,
  LOOP_EXTENSION,
  LOOPS_FOLDER,
  listLoops,
  loopNameMistake,
  loopNameOf,
  readTextFile,
  START_THERE,
  shownPath,
  whereToGetLoops,
} from './files.ts';
import type { ParsedLoop } from './parse.ts';
import { parseLoop } from './parse.ts';
import { describeProblem } from './problem.ts';
import type { Loop } from './schema.ts';
import { code, Mistake } from './values/mistake.ts';
import { nearest } from './values/nearest.ts';

export async function loadLoop(folder: string, nameOrPath: string): Promise<Loop> {
  const file = findLoopFile(folder, nameOrPath);
  const { loop, problems } = await readLoopFile(folder, file);
  if (loop) return loop;
  const shown = shownPath(folder, file);
  throw new Refusal('bad-loop', problems.map((problem) => describeProblem(shown, problem)).join('\n'));
}

/** The loop in a file, with its errors and advice. A file that cannot be read has one error that says why. */
export async function readLoopFile(folder: string, file: string): Promise<ParsedLoop> {
  const text = readTextFile(file);
  if (text instanceof Mistake) {
    const message = `This file ${text.message}`;
    return { loop: null, problems: [{ message, severity: 'error', line: 1, column: 1, start: 0, end: 0 }] };
  }
  return parseLoop(text, { name: loopNameOf(file), file, folder });
}

export function findLoopFile(folder: string, nameOrPath: string): string {
  const path = resolve(folder, nameOrPath);
  const hasFolder = basename(nameOrPath) !== normalize(nameOrPath);
  if (hasFolder || (LOOP_EXTENSION.test(nameOrPath) && existsSync(path))) return path;

  const loops = listLoops(folder);
  const name = loopNameOf(nameOrPath);
  const [match, another] = [
    loops.filter((loop) => basename(loop.file) === basename(nameOrPath)),
    loops.filter((loop) => loop.name === name),
    loops.filter((loop) => loop.name.toLowerCase() === name.toLowerCase()),
  ].find((matches) => matches.length > 0) ?? [undefined];
  if (match && another) {
    const both = `${basename(match.file)} and ${basename(another.file)}`;
    throw new Refusal('bad-loop', `Both ${both} are the loop ${code(name)}. Rename or delete one.`);
  }
  if (match) return match.file;

  const above = folderAboveWith(folder, (loop) => loop.name === name);
  if (above) throw new Refusal('bad-loop', `The loop ${code(name)} belongs to ${above}. ${START_THERE}`);
  const names = loops.map((loop) => loop.name);
  const meant = nearest(name, names);
  const others = names.length > 0 ? `The loops here: ${listSome(names, 10)}.` : whereToGetLoops(folder);
  const sentence = /\s/.test(name) ? 'To say what the maker should do, use --goal.' : undefined;
  const hint = meant ? `Did you mean ${code(meant)}?` : (sentence ?? loopNameMistake(name) ?? others);
  throw new Refusal('bad-loop', `There is no loop named ${code(name)} in ${LOOPS_FOLDER}/. ${hint}`);
}
