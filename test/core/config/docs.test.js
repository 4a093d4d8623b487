import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loopReference, schemaFile } from '../../../scripts/loop-reference.js';
import { loopJsonSchema } from '../../../src/core/config/schema/outline.ts';
import { parseGoalSentence } from '../../../src/core/features/sentences/sentence.ts';
import { readText, scratchFolder } from '../../support/scratch.js';
import { projectRoot } from '../../support/tools.js';
import { packageJson, read } from './read.js';

const page = (name) => readText(projectRoot, `docs/${name}`);

test('the reference and the JSON Schema are what `npm run docs` writes', () => {
  expect(page('loop-file.md')).toBe(loopReference(loopJsonSchema()));
  expect(page('loop.schema.json')).toBe(schemaFile(loopJsonSchema()));
});

test('every example needs no advice, and fits the JSON Schema', () => {
  const fits = new Ajv({ strictTypes: false, validateFormats: false }).compile(loopJsonSchema());
  const examples = [...(page('loop-file.md') + page('conditions.md')).matchAll(/```yaml\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(5);
  for (const [, text] of examples) {
    expect(read(text).problems, text).toEqual([]);
    expect(fits(parse(text)), text).toBe(true);
  }
  expect(fits({ done: [{ run: 'a', status: 200 }] })).toBe(false);
});

test('every clause in the table becomes what the table says', () => {
  const folder = scratchFolder(packageJson({ test: 't', lint: 'l', build: 'b', 'test:e2e': 'e' }));
  const table = /\| Clause \|.*?\n\n/s.exec(page('conditions.md'))[0];
  const rows = [...table.matchAll(/^\| (?:`` (.+) ``|`(.+)`) \| `(\w+)`/gm)];
  expect(rows).toHaveLength(table.trim().split('\n').length - 2);
  for (const [, padded, clause = padded, kind] of rows) {
    const kinds = new Set(parseGoalSentence(clause, folder).done.map((condition) => condition.kind));
    expect(kinds).toEqual(new Set(kind === 'judge' ? ['unbroken', kind] : [kind]));
  }
});
