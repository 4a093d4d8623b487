import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

/**
 * Builds the command line as chunks, so that each verb loads only its own, and `dist/cli.js`, which loads them.
 * The extension shares the chunks: it activates on the few that it needs, and no library is shipped twice.
 */
export async function bundleCli(options, extension) {
  const names = { entryNames: 'chunks/[hash]', chunkNames: 'chunks/[hash]' };
  const entryPoints = [options.entryPoints.cli, extension.entryPoints.extension];
  const result = await build({
    ...options,
    ...names,
    entryPoints,
    external: extension.external,
    format: 'esm',
    splitting: true,
  });
  const chunks = Object.entries(result.metafile.outputs);
  const [entry, extensionEntry] = entryPoints.map(
    (source) => chunks.find(([, { entryPoint }]) => entryPoint === source)[0],
  );
  writeFileSync('dist/extension.cjs', `module.exports = require('./chunks/${basename(extensionEntry)}');\n`);

  await Promise.all([
    // esbuild splits only ES modules, and CommonJS loads much faster, so a second pass converts each chunk.
    build({
      ...options,
      entryPoints: chunks.map(([file]) => file),
      outdir: 'dist/chunks',
      bundle: false,
      allowOverwrite: true,
      supported: { 'dynamic-import': false },
    }),
    build({
      ...options,
      entryPoints: { cli: 'src/cli/launcher.ts' },
      define: { ENTRY_CHUNK: JSON.stringify(basename(entry)) },
    }),
  ]);
  return result;
}
