import { expect } from '@playwright/test';
import { test } from './support/test.js';

test('a newcomer finds the way in', async ({ open }) => {
  const editor = await open();
  await editor.showSideBar();
  await expect(editor.page.getByRole('button', { name: 'Run Loop Until Tests Pass' }).first()).toBeVisible();
  await editor.command('Welcome: Open Walkthrough...');
  await editor.pick('Get Started with Donewhen');
  await expect(editor.page.getByText('Watch a loop run')).toBeVisible();
  await editor.screenshot('walkthrough');
});
