import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as esbuild from 'esbuild';
import { bundleInChunks } from './scripts/bundle-chunks.js';
import { thirdPartyNotices } from './scripts/notices.js';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');
const common = { bundle: true, minify: !debug, sourcemap: debug, metafile: true, outdir: 'dist', logLevel: 'warning' };
// yaml's build for Node looks for LOG_TOKENS in the environment at every token, and if it is there prints to stdout.
const alias = { yaml: './node_modules/yaml/browser/index.js' };
const node = { ...common, alias, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] };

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
    ...(debug ? [esbuild.build(cli), esbuild.build(extension)] : [bundleInChunks([cli, extension])]),
    esbuild.build(webview),
  ]);
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(results.map(({ metafile }) => metafile)));
}
