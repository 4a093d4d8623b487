import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { stateHome } from '../core/process/home.ts';

/**
 * Loads the built program. Resolving and compiling its chunks is most of a quick start, and Node 20 has no compile
 * cache, so this does both itself and keeps V8's code under `cacheName`. A chunk is named by its content, so a cache
 * can never be stale. `given` are modules that a chunk gets in place of Node's.
 */
export function openChunks(
  cacheName: string,
  given: Record<string, unknown> = {},
): { load(chunk: string): unknown; saveCache(): void } {
  const cacheFile = join(stateHome(), 'code', `${cacheName}-${process.versions.v8}`);
  const cached = readCache(cacheFile);
  const loaded = new Map<string, { script: Script; exports: unknown }>();
  const requireFromChunk = (id: string): unknown =>
    id.startsWith('.') ? load(basename(id)) : (given[id] ?? require(id));

  function load(chunk: string): unknown {
    const known = loaded.get(chunk);
    if (known) return known.exports;
    const filename = join(__dirname, 'chunks', chunk);
    const source = `(function(module,exports,require){${readFileSync(filename, 'utf8')}\n})`;
    const module = { script: new Script(source, { filename, cachedData: cached.get(chunk) }), exports: {} };
    loaded.set(chunk, module);
    module.script.runInThisContext()(module, module.exports, requireFromChunk);
    return module.exports;
  }

  function saveCache(): void {
    if ([...loaded.values()].every(({ script }) => script.cachedDataRejected === false)) return;
    writeCache(
      cacheFile,
      [...loaded].map(([chunk, { script }]) => [chunk, script.createCachedData()]),
    );
  }

  return { load, saveCache };
}

/** The file is one line of JSON, with each chunk's name and length, and then their code. */
function readCache(file: string): Map<string, Buffer> {
  const cache = new Map<string, Buffer>();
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

function writeCache(file: string, code: [string, Buffer][]): void {
  const index = `${JSON.stringify(code.map(([chunk, { length }]) => [chunk, length]))}\n`;
  const draft = `${file}.${process.pid}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, Buffer.concat([Buffer.from(index), ...code.map(([, bytes]) => bytes)]), { mode: 0o600 });
    renameSync(draft, file);
  } catch {
    // Without a cache the next start is slower, and no less right.
  }
}
