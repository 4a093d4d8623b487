import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LOOPS_FOLDER } from '../core/config/files.ts';
import { Refusal } from '../core/model/refusal.ts';
import { findRoot } from '../core/workspace/root.ts';

const script = realpathSync(process.argv[1] ?? '');

/** The command line that starts this program again: for the reaper, and for the Stop hook. */
export const self: string[] = [process.execPath, script];

/** Where the built program is, with the report's script and styles beside it. */
export const distFolder: string = dirname(script);
export const mediaFolder: string = join(distFolder, '..', 'media');

const current = currentFolder();

/** The workspace folder: where the command was typed, or the folder whose loops it was typed among. */
export const folder: string = current instanceof Error ? '' : current;
export const root: string = folder && findRoot(folder).root;

/** Every verb needs a folder, but `--help` and `--version` do not. */
export function requireFolder(): void {
  if (current instanceof Error) {
    throw new Refusal('no-folder', `The current folder is gone or cannot be read (${current.message}).`);
  }
}

function currentFolder(): string | Error {
  try {
    const path = realpathSync.native(process.cwd());
    return basename(path) === LOOPS_FOLDER ? dirname(path) : path;
  } catch (error) {
    return error as Error;
  }
}
