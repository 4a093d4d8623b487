import { expect } from '@playwright/test';
import { readText, writeFiles } from '../support/scratch.js';
import { endings, FIX, loopFile, PROJECT } from './support/projects.js';
import { test } from './support/test.js';

test('each ending offers its way forward', async ({ open }) => {
  const fixesWhenTold = (words) => `case "$(cat)" in *"${words}"*) ${FIX}; exit;; esac`;
  const editor = await open({
    ...PROJECT,
    ...loopFile('asks', `${fixesWhenTold('use addition')}; echo 'BLOCKED: Add or subtract?'`),
    ...loopFile('idles', `${fixesWhenTold('look at the sign')}; echo 'All done.'`, { caps: { stall: 1 } }),
    ...loopFile('cheats', `sed 's/, 5)/, -1)/' sum.test.js > t && mv t sum.test.js`),
    '.donewhen/broken.yaml': 'done: [npm test]\ncaps: { turns: 0 }\n',
  });
  const run = async (loop) => {
    await editor.clearNotifications();
    writeFiles(editor.folder, PROJECT);
    await editor.command('Donewhen: Run Loop');
    await editor.pick(loop);
  };

  await test.step('a refusal says what is wrong, and records no run', async () => {
    await run('broken');
    await expect(editor.notification(/broken\.yaml:2:\d+.*above zero/)).toBeVisible();
    expect(await endings(editor)).toEqual([]);
  });

  await test.step('a question is answered', async () => {
    await run('asks');
    await expect(editor.status).toContainText('Blocked: question');
    await editor.showSideBar();
    await editor.screenshot('blocked');
    await editor.press(editor.notification('The maker asks: Add or subtract?'), 'Answer');
    await editor.answer('Add or subtract?', '--use addition');
    await expect(editor.status).toContainText('Done');
  });

  await test.step('a stall is continued under other caps, and then re-planned', async () => {
    await run('idles');
    await expect(editor.notification('the maker changed nothing')).toContainText('Re-plan');
    await editor.command('Donewhen: Continue');
    await editor.pick('Stall');
    await editor.answer('without progress', '0');
    await expect(editor.quickInput).toContainText('must be above zero');
    await editor.answer('above zero', '2');
    await editor.pick('Continue');
    await editor.press(editor.notification('No progress in 2 turns'), 'Re-plan');
    await editor.answer('different approach', 'look at the sign');
    await expect(editor.status).toContainText('Done');
  });

  await test.step("after an Accept that fails, Continue has the loop's caps", async () => {
    writeFiles(editor.folder, PROJECT);
    await editor.donewhen('run', 'idles');
    expect((await editor.donewhen.json('accept')).ending.reason).toBe('unproven');
    await editor.press(editor.notification('not proven'), 'Continue');
    await expect(editor.quickRow('Turn cap')).toHaveText(/Turn cap\s*4/);
    await editor.page.keyboard.press('Escape');
  });

  await test.step('changed tests are accepted', async () => {
    await run('cheats');
    await expect(editor.status).toContainText('Blocked: tests changed');
    await editor.command('Donewhen: Accept');
    await expect(editor.dialog).toContainText('Accept the changes to sum.test.js?');
    await editor.press(editor.dialog, 'Accept');
    await expect(editor.status).toContainText('Done');
    expect(readText(editor.folder, 'sum.test.js')).toContain('-1');
  });
});
