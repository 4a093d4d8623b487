import { basename } from 'node:path';
import { build } from 'esbuild';

/** Builds the command line as chunks, so that each verb loads only its own, and `dist/cli.js`, which loads them. */
export async function bundleCli(options) {
  const names = { entryNames: 'chunks/[hash]', chunkNames: 'chunks/[hash]' };
  const result = await build({ ...options, ...names, format: 'esm', splitting: true });
  const chunks = Object.entries(result.metafile.outputs);
  const [entry] = chunks.find(([, { entryPoint }]) => entryPoint === options.entryPoints.cli);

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
