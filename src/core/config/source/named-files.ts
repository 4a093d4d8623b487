import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Remark } from '../problem.ts';
import type { Loop } from '../schema.ts';
import { readTextFile } from '../text-file.ts';
import { code, Mistake } from '../values/mistake.ts';
import { locate, type Path, type Source, spanOf } from './locate.ts';

/** Reads the goal from its file, and makes sure that the checker's file is there too. */
export function readNamedFiles(source: Source, loop: Loop, folder: string): { goal: string | null; remarks: Remark[] } {
  const remarks: Remark[] = [];
  const read = (file: string, path: Path) => {
    const text = readTextFile(resolve(folder, file));
    if (typeof text === 'string' && text.trim()) return text.replaceAll('\r\n', '\n').trim();
    const why = text instanceof Mistake ? text.message : 'is empty.';
    const hint = existsSync(resolve(folder, file)) ? '' : ' The path is relative to the workspace folder.';
    const message = `${code(file)} ${why}${hint}`;
    remarks.push({ ...spanOf(source, locate(source, path).value), message });
    return null;
  };
  if (loop.checker !== 'off' && loop.checker?.agentFile) read(loop.checker.agentFile, ['checker', 'agentFile']);
  return { goal: loop.goalFile ? read(loop.goalFile, ['goalFile']) : loop.goal, remarks };
}
