import { existsSync, rmSync, writeFileSync } from 'node:fs';
import * as esbuild from 'esbuild';
import { thirdPartyNotices } from './scripts/notices.js';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');
const common = { bundle: true, minify: !debug, sourcemap: debug, outdir: 'dist', logLevel: 'warning' };
const node = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

const bundles = [
  {
    ...node,
    entryPoints: { cli: 'src/cli/main.ts' },
    format: 'esm',
    // Each verb loads only its own code, which keeps the ones that merely read close to Node's own start-up.
    splitting: true,
    chunkNames: 'chunks/[hash]',
    // Bundled CommonJS packages call require(), which an ES module lacks.
    banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
  },
  {
    ...node,
    entryPoints: { extension: 'src/extension/main.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
  },
  { ...common, entryPoints: { webview: 'src/webview/main.tsx' }, target: 'es2022', loader: { '.ttf': 'dataurl' } },
].filter(({ entryPoints }) => Object.values(entryPoints).every(existsSync));

rmSync('dist', { recursive: true, force: true });
if (watch) {
  await Promise.all(bundles.map(async (bundle) => (await esbuild.context(bundle)).watch()));
} else {
  const results = await Promise.all(bundles.map((bundle) => esbuild.build({ ...bundle, metafile: true })));
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(results.map(({ metafile }) => metafile)));
}
