import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { donewhenIn } from '../support/cli.js';
import { scratchRepository, writeFiles } from '../support/scratch.js';
import { endings, loopFile, PROJECT } from './support/projects.js';
import { test } from './support/test.js';

test.use({ restricted: true });

test('in Restricted Mode everything can be read and nothing runs', async ({ open, server }) => {
  const folder = scratchRepository({ ...PROJECT, ...loopFile('idles', 'true', { caps: { stall: 1 } }) });
  await donewhenIn(folder, server.env)('run', 'idles');
  writeFiles(folder, {
    ...loopFile('idles', 'touch ran', { done: ['touch ran; false'] }),
    '.vscode/settings.json': JSON.stringify({ 'donewhen.agentPath': 'bin' }),
    'bin/claude': `#!/bin/sh\ntouch '${join(folder, 'ran')}'\n`,
  });
  const editor = await open(folder);
  await expect(editor.page.locator('.statusbar')).toContainText('Restricted Mode');

  await editor.showSideBar();
  await expect(editor.row('touch ran; false')).toBeVisible();
  await editor.command('Donewhen: Open Report');
  await expect(editor.webview.getByText('the maker changed nothing').first()).toBeVisible();

  const commands = [
    'Run Loop',
    'Run Loop Until Tests Pass',
    'Run Loop with a Goal',
    'Run Loop in a Worktree',
    'Run Loop Interactively',
  ];
  commands.push('Run the Sample', 'Check Conditions', 'Test the Brake', 'Continue', 'Show Agents', 'Export Loop');
  for (const title of commands) {
    const refusal = editor.notification('runs nothing in Restricted Mode');
    // VS Code shows no toast for the fourth notification within a second.
    await expect(async () => {
      await editor.command(`Donewhen: ${title}`);
      await expect(refusal, title).toContainText('Manage Workspace Trust', { timeout: 1000 });
    }).toPass();
    await refusal.hover();
    await editor.press(refusal, /^Clear Notification/);
    await expect(refusal).toBeHidden();
  }
  expect(existsSync(join(folder, 'ran'))).toBe(false);
  expect(await endings(editor)).toEqual(['stopped: stalled']);
});
