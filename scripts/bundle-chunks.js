import { basename } from 'node:path';
import { build } from 'esbuild';

/**
 * Builds the front ends as one set of chunks, so that each loads only what it needs and no library is shipped twice.
 * Each then gets its entry file from `src/launch/`, which loads those chunks.
 */
export async function bundleInChunks(frontEnds) {
  const shared = { ...frontEnds[0], external: frontEnds.flatMap(({ external }) => external ?? []) };
  const entryPoints = frontEnds.flatMap((frontEnd) => Object.values(frontEnd.entryPoints));
  const names = { entryNames: 'chunks/[hash]', chunkNames: 'chunks/[hash]' };
  const result = await build({ ...shared, ...names, entryPoints, format: 'esm', splitting: true });
  const chunks = Object.entries(result.metafile.outputs);

  const launchers = frontEnds.map((frontEnd) => {
    const [[name, source]] = Object.entries(frontEnd.entryPoints);
    const [chunk] = chunks.find(([, { entryPoint }]) => entryPoint === source);
    const define = { ENTRY_CHUNK: JSON.stringify(basename(chunk)) };
    return build({ ...frontEnd, entryPoints: { [name]: `src/launch/${name}.ts` }, define });
  });
  // esbuild splits only ES modules, and CommonJS loads much faster, so a second pass converts each chunk.
  const converted = build({
    ...frontEnds[0],
    entryPoints: chunks.map(([file]) => file),
    outdir: 'dist/chunks',
    bundle: false,
    alias: {},
    allowOverwrite: true,
    supported: { 'dynamic-import': false },
  });
  await Promise.all([...launchers, converted]);
  return result;
}
