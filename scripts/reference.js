// Writes the pages under docs/ that are generated from the source. Tests check that they are current.
import { writeFileSync } from 'node:fs';
import { createProgram } from '../src/cli/verbs.ts';
import { loopJsonSchema } from '../src/core/config/schema/outline.ts';
import { cliReference } from './cli-reference.js';
import { loopReference, schemaFile } from './loop-reference.js';

const schema = loopJsonSchema();
writeFileSync('docs/loop-file.md', loopReference(schema));
writeFileSync('docs/loop.schema.json', schemaFile(schema));
writeFileSync('docs/cli.md', cliReference(createProgram()));
