import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { donewhenIn, scratchEnv } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

function project(env) {
  const DONEWHEN_HOME = scratchFolder();
  const donewhen = donewhenIn(
    scratchFolder({ '.donewhen/a.yaml': 'done: npm test' }),
    scratchEnv({ ...env, DONEWHEN_HOME }),
  );
  const kept = join(DONEWHEN_HOME, 'code');
  return { donewhen, keptFiles: () => readdirSync(kept).map((name) => join(kept, name)) };
}

test('compiled code is written once for all that a verb does, and never for a mistyped one', async () => {
  const { donewhen, keptFiles } = project();
  await donewhen('exprot');
  await donewhen('export', 'goal');
  await donewhen('export', 'checker');
  const written = () => keptFiles().map((file) => statSync(file).mtimeMs);
  const before = written();
  await donewhen('export', 'goal');
  expect(before).toHaveLength(1);
  expect(written()).toEqual(before);
});

test('compiled code that was cut short or emptied changes no answer', async () => {
  const { donewhen, keptFiles } = project();
  const { stdout } = await donewhen('export', 'goal');
  const [file] = keptFiles();
  const whole = readFileSync(file);
  for (const damaged of [whole.subarray(0, whole.length >> 1), Buffer.alloc(whole.length), '']) {
    writeFileSync(file, damaged);
    expect(await donewhen('export', 'goal')).toMatchObject({ exitCode: 0, stdout });
  }
});

test("the YAML library's debugging switches print nothing", async () => {
  const { donewhen } = project({ LOG_TOKENS: '1', LOG_STREAM: '1' });
  expect((await donewhen('validate', '--json')).stdout).toBe('[]');
});
