#!/usr/bin/env node
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { stateHome } from '../core/process/home.ts';

// Compiling is most of a quick verb's time, and Node 20 has no compile cache of its own. So this loads the chunks
// itself and keeps V8's code for each verb. A chunk is named by its content, so a cache can never be stale.

/** The chunk of `main.ts`, filled in by the build. */
declare const ENTRY_CHUNK: string;

const verb = /^[\w-]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? 'none';
const cacheFile = join(stateHome(), 'code', `${verb}-${process.versions.v8}`);
const cached = readCache();
const scripts = new Map<string, Script>();
const modules = new Map<string, { exports: unknown }>();

process.once('exit', writeCache);
load(ENTRY_CHUNK);

function load(chunk: string): unknown {
  const loaded = modules.get(chunk);
  if (loaded) return loaded.exports;
  const filename = join(__dirname, 'chunks', chunk);
  const source = `(function(module,exports,require){${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData: cached.get(chunk) });
  const module = { exports: {} };
  scripts.set(chunk, script);
  modules.set(chunk, module);
  script.runInThisContext()(module, module.exports, (id: string) =>
    id.startsWith('.') ? load(basename(id)) : require(id),
  );
  return module.exports;
}

/** The file is one line of JSON, with each chunk's name and length, and then their code. */
function readCache(): Map<string, Buffer> {
  const cache = new Map<string, Buffer>();
  try {
    const bytes = readFileSync(cacheFile);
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

function writeCache(): void {
  if ([...scripts.values()].every((script) => script.cachedDataRejected === false)) return;
  const code = [...scripts].map(([chunk, script]) => [chunk, script.createCachedData()] as const);
  const index = `${JSON.stringify(code.map(([chunk, { length }]) => [chunk, length]))}\n`;
  const draft = `${cacheFile}.${process.pid}`;
  try {
    mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
    writeFileSync(draft, Buffer.concat([Buffer.from(index), ...code.map(([, bytes]) => bytes)]), { mode: 0o600 });
    renameSync(draft, cacheFile);
  } catch {
    // Without a cache the next start is slower, and no less right.
  }
}
