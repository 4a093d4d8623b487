import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { LOOP_EXTENSION, LOOPS_FOLDER, type LoopFile, listLoops, loopNameOf } from '../../core/config/files.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { plain } from '../text/plain.ts';
import { pickFolder, workspaceFolders } from '../workspace/folders.ts';

/** A loop file, and the folder that it is to run in. The nodes of the Loops view are these too. */
export interface LoopRef {
  name: string;
  file: string;
  folder: string;
}

export type WorkspaceLoop = LoopRef & LoopFile;

/** The loops of every workspace folder. A personal loop is there once for each. */
export function workspaceLoops(): WorkspaceLoop[] {
  return workspaceFolders().flatMap((folder) => listLoops(folder).map((loop) => ({ ...loop, folder })));
}

/** The loop that a command was given as a file or a tree node, or the only one, or the one that the person picks. */
export async function pickLoop(given: unknown, question: string): Promise<LoopRef | undefined> {
  if (given instanceof vscode.Uri) return loopAt(given.fsPath);
  if (isLoopRef(given)) return given;
  const loops = workspaceLoops();
  if (loops.length === 0) throw new Refusal('no-loops', `There is no loop file in ${LOOPS_FOLDER}/ yet.`);
  if (loops.length === 1) return loops[0];

  const active = vscode.window.activeTextEditor?.document.uri.fsPath;
  const items = loops
    .toSorted((a, b) => Number(b.file === active) - Number(a.file === active))
    .map((loop) => ({ label: plain(loop.name), description: placeOf(loop).join(' · '), loop }));
  return (await vscode.window.showQuickPick(items, { placeHolder: question, matchOnDescription: true }))?.loop;
}

/** What tells a loop from others of its name. */
export function placeOf({ folder, personal }: { folder: string; personal?: boolean }): string[] {
  return [...(workspaceFolders().length > 1 ? [plain(basename(folder))] : []), ...(personal ? ['personal'] : [])];
}

/** A personal loop belongs to no folder, unless there is only one. */
export function folderOfLoop(file: string): string | undefined {
  if (basename(dirname(file)) === LOOPS_FOLDER) return dirname(dirname(file));
  const folders = workspaceFolders();
  return folders.length === 1 ? folders[0] : undefined;
}

async function loopAt(file: string): Promise<LoopRef | undefined> {
  if (!LOOP_EXTENSION.test(file)) throw new Refusal('bad-loop', `${basename(file)} is not a loop file.`);
  const folder = folderOfLoop(file) ?? (await pickFolder());
  return folder === undefined ? undefined : { name: loopNameOf(file), file, folder };
}

function isLoopRef(value: unknown): value is LoopRef {
  const { file, folder } = (value ?? {}) as Partial<LoopRef>;
  return typeof file === 'string' && typeof folder === 'string';
}
