import { expect } from '@playwright/test';
import { writeFiles } from '../support/scratch.js';
import { endings, FIX, loopFile, PROJECT, turnGate } from './support/projects.js';
import { test } from './support/test.js';

test('the editor says what is true now, and leaves a way on', async ({ open }) => {
  const gate = turnGate();
  const editor = await open({ ...PROJECT, ...loopFile('slow', `${gate.wait}; ${FIX}`) });
  const result = editor.row('node --test').locator('.codicon-error');

  const running = editor.donewhen('run', 'slow');
  await test.step("a shell's run and its results outlast a reload and the closing of its terminal", async () => {
    await expect(editor.status).toContainText('Turn 1/4');
    await editor.reload();
    await editor.showSideBar();
    await expect(result).toBeVisible();
    await expect(editor.terminal).toContainText('Turn 1');
    await editor.command('Terminal: Kill the Active Terminal Instance');
  });

  await test.step('a pause shows at once and can be withdrawn, and a second run is refused with buttons', async () => {
    await editor.command('Donewhen: Pause');
    await expect(editor.status).toContainText('Pausing');
    await editor.command('Donewhen: Resume');
    await expect(editor.status).not.toContainText('Pausing');
    await editor.command('Donewhen: Run Loop');
    await expect(editor.notification('is already working in')).toContainText('Cancel That Run');
    await editor.screenshot('busy');
    gate.release(1);
    await running;
    expect(await endings(editor)).toEqual(['done: passed']);
  });

  await test.step('a result is gone once its condition is changed on disk', async () => {
    await expect(editor.row('node --test').locator('.codicon-pass')).toBeVisible();
    writeFiles(editor.folder, loopFile('slow', FIX, { done: [{ run: 'node --test', repeat: 2 }] }));
    await expect(editor.row('node --test').locator('.codicon-circle-large-outline')).toBeVisible();
  });

  await test.step('a goal that is typed with no agent installed is kept, and the setting can be reached', async () => {
    await editor.command('Donewhen: Run Loop with a Goal');
    await editor.answer('Goal', 'Trim the input');
    await editor.press(editor.notification('No coding agent was found'), 'Show Agents');
    await editor.pick('Set the Agent Path');
    await expect(editor.page.locator('.settings-editor .setting-item-label', { hasText: 'Agent Path' })).toBeVisible();
    await editor.page.keyboard.press('Escape');
    await editor.command('Donewhen: Run Loop with a Goal');
    await expect(editor.quickInput.locator('input[type=text]')).toHaveValue('Trim the input');
    await editor.page.keyboard.press('Escape');
  });
});
