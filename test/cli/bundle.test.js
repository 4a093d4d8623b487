import { expect, test } from 'vitest';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

test("the YAML library's debugging switches print nothing", async () => {
  const folder = scratchFolder({ '.donewhen/a.yaml': 'done: npm test' });
  const donewhen = donewhenIn(folder, scratchEnv({ LOG_TOKENS: '1', LOG_STREAM: '1' }));
  expect((await donewhen('validate', '--json')).stdout).toBe('[]');
});
