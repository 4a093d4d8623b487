import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

/** The verbs that only read a few files, so that loading their code is most of their time. */
const READING_VERBS = ['history', 'list', 'logs', 'diff', 'report'];

const LAUNCHER = `#!/usr/bin/env node
require(${JSON.stringify(READING_VERBS)}.includes(process.argv[2]) ? './reading.js' : './main.js');
`;

/**
 * Builds the command line for a quick start: one small file for the reading verbs, and chunks for the others, each of
 * which loads only its own. Both are the same program from the same source, and `dist/cli.js` chooses between them.
 */
export function bundleCli(options) {
  writeFileSync('dist/cli.js', LAUNCHER, { mode: 0o755 });
  const { cli: source } = options.entryPoints;
  return [
    build({ ...options, entryPoints: { reading: source }, plugins: [{ name: 'reading', setup: leaveOutOtherVerbs }] }),
    buildInChunks({ ...options, entryPoints: { main: source } }),
  ];
}

function leaveOutOtherVerbs({ onResolve }) {
  const kept = new Set(['program', ...READING_VERBS]);
  onResolve({ filter: /\.ts$/ }, ({ kind, importer, path }) => {
    const loadsVerb = kind === 'dynamic-import' && /src.cli.(main\.ts|verbs)/.test(importer);
    return loadsVerb && !kept.has(basename(path, '.ts')) ? { external: true } : undefined;
  });
}

/** esbuild splits only ES modules, and Node loads CommonJS much faster, so a second pass converts each chunk. */
async function buildInChunks(options) {
  const result = await build({ ...options, format: 'esm', splitting: true, chunkNames: 'chunks/[hash]' });
  await build({
    ...options,
    entryPoints: Object.keys(result.metafile.outputs),
    bundle: false,
    allowOverwrite: true,
    supported: { 'dynamic-import': false },
  });
  return result;
}
