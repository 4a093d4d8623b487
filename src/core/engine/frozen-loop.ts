import { join } from 'node:path';
import type { Loop } from '../config/schema.ts';
import { readJson, writeJson } from '../store/files.ts';

/** A run keeps its own copy of the loop, so that no edit to the file can reach it or a run that continues it. */
export function freezeLoop(runFolder: string, loop: Loop): void {
  writeJson(join(runFolder, 'loop.json'), loop);
}

export function frozenLoop(runFolder: string): Loop | null {
  return readJson<Loop>(join(runFolder, 'loop.json'));
}
