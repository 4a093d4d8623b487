import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { startModel } from '../support/model/server.js';
import { edit, say } from '../support/model/steps.js';
import { claudeFor } from './support/claude.js';
import { endings, PROJECT } from './support/projects.js';
import { test } from './support/test.js';

test.use({ otherExtension: fileURLToPath(new URL('fixtures/other-extension', import.meta.url)) });

// Old failures may stay only in a suite where some test passed at the start.
const UNRELATED = `import { test } from 'node:test';
test('passes anyway', () => {});
test('is broken anyway', () => { throw new Error('old'); });
`;

test("another extension's test starts a loop, and its call of the tool is confirmed and answered", async ({ open }) => {
  const model = await startModel({ maker: [edit('sum.js', '  return a - b;', '  return a + b;'), say('Fixed.')] });
  const settings = { 'donewhen.agentPath': claudeFor(model) };
  const files = { ...PROJECT, 'old.test.js': UNRELATED, '.vscode/settings.json': JSON.stringify(settings) };
  const editor = await open(files);
  const loopFromMenu = async (picture) => {
    const entry = editor.page.getByRole('menuitem', { name: 'Loop Until This Test Passes' });
    await expect(entry).toBeVisible();
    await editor.screenshot(picture);
    // A menu takes no notice of a click that ends in its first moments.
    await entry.click({ delay: 500 });
    await expect(editor.quickInput).toContainText('Loop Until "adds two numbers" Passes');
    await expect(editor.quickRow('Test command')).toContainText('npm test');
  };

  await test.step('from the Test Explorer or the gutter, the test passes, while the unrelated failure stays', async () => {
    await editor.command('Testing: Focus on Test Explorer View');
    await editor.row('adds two numbers').click({ button: 'right' });
    await loopFromMenu('test-menu');
    await editor.page.keyboard.press('Escape');

    await editor.openFile('sum.test.js');
    await editor.page.locator('.testing-run-glyph').click({ button: 'right' });
    await loopFromMenu('gutter-menu');
    await editor.screenshot('one-test');
    await editor.page.keyboard.press('Enter');
    await expect.poll(() => endings(editor), { timeout: 180_000, intervals: [2000] }).toEqual(['done: passed']);
    expect(readFileSync(`${editor.folder}/sum.js`, 'utf8')).toContain('a + b');
  });

  await test.step('the tool reports the failure that is left', async () => {
    await editor.command('Call the Tool');
    await expect(editor.dialog).toContainText('Verify the changes?');
    await editor.press(editor.dialog, 'Yes');
    const result = `${editor.folder}.tool-result`;
    await expect.poll(() => existsSync(result) && readFileSync(result, 'utf8')).toContain('is broken anyway');
  });
  model.close();
});
