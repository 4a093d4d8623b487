import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import * as esbuild from 'esbuild';
import { thirdPartyNotices } from './scripts/notices.js';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');
const common = { bundle: true, minify: !debug, sourcemap: debug, metafile: true, outdir: 'dist', logLevel: 'warning' };
// yaml's build for Node looks for LOG_TOKENS in the environment at every token, and if it is there prints to stdout.
const alias = { yaml: './node_modules/yaml/browser/index.js' };
// The extension, and the command line when the extension starts it, run in VS Code's own Node.
// The target is therefore the Node of the oldest VS Code that we support, and not the one in `engines.node`.
const node = { ...common, alias, platform: 'node', target: 'node22.15', mainFields: ['module', 'main'] };

const bundles = [
  {
    ...node,
    entryPoints: { cli: 'src/cli/main.ts' },
    // Split, so that a verb does not compile the price list, nor the reaper the whole command line.
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    // Bundled CommonJS libraries still call `require` for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  },
  {
    ...node,
    entryPoints: { extension: 'src/extension/main.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
    define: { 'import.meta.dirname': '__dirname' },
  },
  { ...common, entryPoints: { webview: 'src/webview/main.tsx' }, target: 'es2024' },
];

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
writeFileSync('dist/package.json', '{ "type": "module" }\n');

if (watch) {
  await Promise.all(bundles.map(async (bundle) => (await esbuild.context(bundle)).watch()));
} else {
  const results = await Promise.all(bundles.map((bundle) => esbuild.build(bundle)));
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(results.map(({ metafile }) => metafile)));
}
