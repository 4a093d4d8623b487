import { expect } from '@playwright/test';
import { git, writeFiles } from '../support/scratch.js';
import { endings, PROJECT } from './support/projects.js';
import { test } from './support/test.js';

test.use({ lean: false });

test('Verify Changes blocks a skipped test from the Source Control title bar, and proves a fix', async ({ open }) => {
  const editor = await open({ ...PROJECT, '.vscode/settings.json': '{ "git.enabled": true }' });
  git(editor.folder, 'switch', '-qc', 'work');
  writeFiles(editor.folder, { 'sum.test.js': PROJECT['sum.test.js'].replace("test('adds", "test.skip('adds") });
  git(editor.folder, 'commit', '-qam', 'Skip the test');

  await editor.page.locator('.activitybar a.action-label[aria-label^="Source Control"]').click();
  // The view is laid out again once the history has loaded, which would move it from under the pointer.
  await expect(editor.row('Skip the test')).toBeVisible();
  await editor.inlineAction(
    editor.page.locator('.part.sidebar .pane-header', { hasText: 'Changes' }),
    'Verify Changes',
  );
  await expect(editor.status).toContainText('Blocked: tests changed');
  await editor.press(editor.notification('tests changed'), 'Open Report');
  await expect(editor.webview.locator('.masthead')).toContainText('against main');
  await expect(editor.webview.getByRole('button', { name: 'Accept' })).toBeVisible();
  await editor.screenshot('verify-blocked');

  writeFiles(editor.folder, { ...PROJECT, 'sum.js': 'export const sum = (a, b) => a + b;\n' });
  await editor.command('Donewhen: Verify Changes');
  await expect(editor.notification('Every condition holds on the changes since main')).toBeVisible();
  await editor.showSideBar();
  await expect(editor.row('verify against main')).toContainText('Done');
  await editor.screenshot('verify-done');
  expect(await endings(editor)).toEqual(['done: passed', 'blocked: test-change']);
});
