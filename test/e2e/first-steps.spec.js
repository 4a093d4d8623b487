import { expect } from '@playwright/test';
import { test } from './support/test.js';

test('a newcomer gets from the walkthrough to a verdict with no account', async ({ open }) => {
  const editor = await open();
  await editor.showSideBar();
  await expect(editor.page.locator('.welcome-view-content').first()).toContainText('Run Loop Until Tests Pass');

  await editor.command('Welcome: Open Walkthrough...');
  await editor.pick('Get Started with Donewhen');
  await expect(editor.page.locator('.part.editor')).toContainText('is called the maker');
  await editor.screenshot('walkthrough');
  await editor.press(editor.page.locator('.part.editor'), 'Run the Sample');
  await expect(editor.status).toContainText('Done · 3 turns');
  await expect(editor.terminal).toContainText('Every condition holds');
  await expect(editor.row('sample')).toContainText('Done');
  await editor.screenshot('sample');

  await editor.press(editor.notification('Every condition holds'), 'Open Report');
  await expect(editor.webview.getByText('Fixed. All tests pass.').first()).toBeAttached();

  await editor.reload();
  await editor.showSideBar();
  await expect(editor.row('sample')).toContainText('Done');
});
