import { readFileSync } from 'node:fs';
import { replaceFile } from '../core/store/files.ts';

/** What V8 has compiled, by chunk. */
type Cache = Map<string, Buffer>;

/** The file is one line of JSON, with each chunk's name and length, and then their code. */
export function readCache(file: string): Cache {
  const cache: Cache = new Map();
  try {
    const bytes = readFileSync(file);
    let at = bytes.indexOf('\n') + 1;
    for (const [chunk, length] of JSON.parse(bytes.toString('utf8', 0, at))) {
      cache.set(chunk, bytes.subarray(at, at + length));
      at += length;
    }
  } catch {
    cache.clear();
  }
  return cache;
}

export function writeCache(file: string, cache: Cache): void {
  const index = `${JSON.stringify([...cache].map(([chunk, { length }]) => [chunk, length]))}\n`;
  try {
    replaceFile(file, Buffer.concat([Buffer.from(index), ...cache.values()]));
  } catch {
    // Without a cache the next start is slower, and no less right.
  }
}
