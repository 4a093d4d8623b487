import { closeSync, mkdirSync, openSync, readdirSync, readSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { Env } from './agent.ts';
import { parseJson } from './json.ts';

/** Writes a file for an agent to read, and returns its path. */
export function writeSideFile(folder: string, name: string, content: string): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, content);
  return path;
}

/**
 * Follows a JSON Lines file that an agent is writing, from byte `start`. Each call of the returned function hands over
 * the records that are new. The file need not exist yet.
 */
export function followRecords(path: string, onRecord: (record: unknown) => void, start = 0): () => void {
  const decoder = new StringDecoder('utf8');
  let position = start;
  let unfinished = '';
  return () => {
    const bytes = readFrom(path, position);
    if (bytes.length === 0) return;
    position += bytes.length;
    const lines = (unfinished + decoder.write(bytes)).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) onRecord(parseJson(line));
  };
}

/** The home folder as an agent that is started with `env` sees it. */
export function homeOf(env: Env): string {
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

function readFrom(path: string, position: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(sizeOf(path) - position, 0));
  if (buffer.length === 0) return buffer;
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return buffer.subarray(0, readSync(file, buffer, { position }));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
