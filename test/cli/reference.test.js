import { expect, test } from 'vitest';
import { cliReference } from '../../scripts/cli-reference.js';
import { createProgram } from '../../src/cli/verbs.ts';
import { readText } from '../support/scratch.js';
import { projectRoot } from '../support/tools.js';

test('docs/cli.md is what `npm run docs` writes', () => {
  expect(readText(projectRoot, 'docs/cli.md')).toBe(cliReference(createProgram()));
});
