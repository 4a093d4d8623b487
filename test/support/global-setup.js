import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Vitest ends its workers without running their exit handlers, so their scratch folders are removed from here. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'dw-'));
  process.env.DONEWHEN_TEST_TMP = folder;
  return () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
