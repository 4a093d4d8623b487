import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { stateHome } from '../core/process/home.ts';
import { readCache, writeCache } from './cache.ts';

/**
 * Loads the built program from `entry`. Finding and compiling its chunks is most of a quick start, and Node 20 has no
 * compile cache, so this does both itself and keeps the result under `cacheName`. `given` are modules that a chunk
 * gets in place of Node's.
 */
export function openChunks(
  entry: string,
  cacheName: string,
  given: Record<string, unknown> = {},
): { start(): unknown; saveCache(): void } {
  const cacheFile = join(stateHome(), 'code', `${cacheName}-${process.versions.v8}`);
  const cache = readCache(cacheFile);
  // A chunk is named by its content and its imports, so another build has another entry.
  if (!cache.has(entry)) cache.clear();

  const folder = join(__dirname, 'chunks');
  const loaded = new Map<string, { script: Script; exports: unknown }>();
  const modules = new Map(Object.entries(given));

  function requireFromChunk(id: string): unknown {
    if (id.startsWith('./')) return load(id.slice(2));
    // The editor hooks `require`, which makes each call slow.
    if (!modules.has(id)) modules.set(id, require(id));
    return modules.get(id);
  }

  function load(chunk: string): unknown {
    const known = loaded.get(chunk);
    if (known) return known.exports;
    const filename = `${folder}/${chunk}`;
    const source = `(function(module,exports,require){${readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, { filename, cachedData: cache.get(chunk) });
    const module = { script, exports: {} };
    loaded.set(chunk, module);
    script.runInThisContext()(module, module.exports, requireFromChunk);
    return module.exports;
  }

  function saveCache(): void {
    if ([...loaded.values()].every(({ script }) => script.cachedDataRejected === false)) return;
    for (const [chunk, { script }] of loaded) cache.set(chunk, script.createCachedData());
    writeCache(cacheFile, cache);
  }

  return { start: () => load(entry), saveCache };
}
