// Writes the pages under docs/ that are generated from the source. Tests check that they are current.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { cliReference } from './cli-reference.js';
import { loopReference, schemaFile } from './loop-reference.js';

const schema = load('src/core/config/schema/outline.ts').loopJsonSchema();
writeFileSync('docs/loop-file.md', loopReference(schema));
writeFileSync('docs/loop.schema.json', schemaFile(schema));
writeFileSync('docs/cli.md', cliReference(load('src/cli/verbs.ts').createProgram()));

/** The module is bundled first, since Node itself gives no named imports from package.json. */
function load(entry) {
  const folder = mkdtempSync(join(tmpdir(), 'donewhen-docs-'));
  const outfile = join(folder, 'module.cjs');
  try {
    buildSync({ entryPoints: [entry], outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
    return createRequire(import.meta.url)(outfile);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
