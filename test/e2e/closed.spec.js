import { expect, test } from '@playwright/test';
import { readText, scratchRepository } from '../support/scratch.js';
import { Editor } from './support/editor.js';
import { endings, FIX, loopFile, PROJECT, turnGate } from './support/projects.js';
import { startServer } from './support/server.js';

test('a run outlives the whole editor, and ends done', async () => {
  const gate = turnGate();
  const folder = scratchRepository({ ...PROJECT, ...loopFile('fix', `echo Working; ${gate.wait}; ${FIX}`) });
  const server = await startServer({ lean: true });
  let editor;
  try {
    editor = await Editor.open(server, folder);
    await editor.command('Donewhen: Run Loop');
    await expect(editor.terminal).toContainText('Working');
  } finally {
    await server.stop();
  }

  expect(await endings(editor)).toEqual(['live']);
  gate.release(1);
  await expect.poll(() => endings(editor)).toEqual(['done: passed']);
  expect(readText(folder, 'sum.js')).toContain('a + b');
});
