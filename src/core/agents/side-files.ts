import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../process/environment.ts';
import { replaceFile } from '../store/files.ts';
import { type Line, tailLines } from '../store/json-lines.ts';

/** Writes a file for an agent to read, and returns its path. */
export function writeSideFile(folder: string, name: string, content: string): string {
  const path = join(folder, name);
  replaceFile(path, content);
  return path;
}

/**
 * Follows a JSON Lines file that an agent is writing, from byte `start`. Each call of the returned function hands over
 * the records that are new. The file need not exist yet.
 */
export function followRecords(path: string, onRecord: (record: unknown) => void, start = 0): () => void {
  const read = tailLines(path, start);
  return () => {
    let lines: Line<object>[] = [];
    try {
      lines = read();
    } catch {
      // The file is the agent's. If it cannot be read, the spend is reported as unknown.
    }
    for (const { value } of lines) onRecord(value);
  };
}

/** The home folder as an agent that is started with `env` sees it. */
export function homeOf(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

/** Zero for a file that is not there. */
export function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

/** The paths in a folder, or none if it is not there. */
export function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
