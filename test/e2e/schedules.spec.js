import { expect } from '@playwright/test';
import { readText } from '../support/scratch.js';
import { endings, FIX, loopFile, PROJECT, spends } from './support/projects.js';
import { test } from './support/test.js';

test('a schedule fires from the editor once it is enabled, until it is disabled', async ({ open }) => {
  const schedule = { cron: '* * * * * *', dailyCost: 2 };
  const editor = await open({ ...PROJECT, ...loopFile('nightly', `${spends(0.1)}; ${FIX}`, { schedule }) });
  await editor.command('Donewhen: Enable Schedule');
  await expect(editor.dialog).toContainText('at most $2 a day');
  await editor.press(editor.dialog, 'Enable');
  await expect.poll(() => endings(editor)).toContain('done: passed');
  expect(readText(editor.folder, 'sum.js')).toBe(PROJECT['sum.js']);

  await editor.command('Donewhen: Disable Schedule');
  await expect(editor.notification('The schedule of nightly is disabled')).toBeVisible();
  expect((await editor.donewhen.json('schedule', 'list')).ending).toMatchObject([{ status: 'disabled' }]);
  await expect.poll(() => endings(editor)).not.toContain('live');
});
