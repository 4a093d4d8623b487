import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as esbuild from 'esbuild';
import { thirdPartyNotices } from './scripts/notices.js';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');
const common = { bundle: true, minify: !debug, sourcemap: debug, metafile: true, outdir: 'dist', logLevel: 'warning' };
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] };

const cli = { ...node, entryPoints: { cli: 'src/cli/main.ts' } };
const extension = {
  ...node,
  entryPoints: { extension: 'src/extension/main.ts' },
  outExtension: { '.js': '.cjs' },
  external: ['vscode'],
};
const webview = { ...common, entryPoints: { webview: 'src/webview/main.tsx' }, target: 'es2022' };

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');

if (watch) {
  await Promise.all([cli, extension, webview].map(async (bundle) => (await esbuild.context(bundle)).watch()));
} else {
  const results = await Promise.all([
    debug ? esbuild.build(cli) : buildInChunks(cli),
    esbuild.build(extension),
    esbuild.build(webview),
  ]);
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(results.map(({ metafile }) => metafile)));
}

/**
 * Each verb loads only its own chunks, which keeps the ones that merely read close to Node's own start-up. esbuild
 * splits only ES modules, and Node loads CommonJS much faster, so a second pass converts each chunk.
 */
async function buildInChunks(bundle) {
  const result = await esbuild.build({ ...bundle, format: 'esm', splitting: true, chunkNames: 'chunks/[hash]' });
  await esbuild.build({
    ...bundle,
    entryPoints: Object.keys(result.metafile.outputs),
    bundle: false,
    allowOverwrite: true,
    supported: { 'dynamic-import': false },
  });
  return result;
}
