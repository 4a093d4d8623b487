import { expect } from '@playwright/test';
import { readText } from '../support/scratch.js';
import { test } from './support/test.js';

const scripts = { test: 'node --test', lint: 'node --check sum.js', 'check:links': 'node links.js' };
const FLAWED = 'goal: Fix the sum.\r\ndone:\r\n  - run: npm test || true\r\ncaps:\r\n  stall: 2\r\n  trns: 4\r\n';
const FILES = {
  'package.json': JSON.stringify({ scripts }),
  'sum.js': '',
  'other.yaml': '',
  '.donewhen/new.YML': '',
  '.donewhen/fix.yaml': FLAWED,
  '.donewhen/make.yaml':
    'agent: { command: echo 1 > made.txt }\ndone:\n  - run: npm run lint\n  - run: test -f made.txt\n',
};

async function openLoop(editor, path) {
  await editor.openFile(path);
  const { page } = editor;
  const pane = page.locator(`.monaco-editor[data-uri$="${path}"]`);
  return {
    pane,
    word: (text) => pane.locator('.view-line span span', { hasText: text }).first(),
    lens: (text) => pane.locator('.codelens-decoration').getByText(text, { exact: typeof text === 'string' }),
    suggestion: (label) =>
      page.locator('.suggest-widget .monaco-list-row').filter({ has: page.getByText(label, { exact: true }) }),
    /** The file on disk, once it has been saved. */
    saved: () =>
      expect.poll(async () => {
        await page.keyboard.press('Control+s');
        return readText(editor.folder, path);
      }),
  };
}

test('the editor helps to write, mend and try a loop file', async ({ open }) => {
  const editor = await open(FILES);
  const { page } = editor;
  const { keyboard } = page;

  await test.step('a loop file writes itself, and other YAML is left alone', async () => {
    const loop = await openLoop(editor, '.donewhen/new.YML');
    await expect(loop.lens(/Run Loop/)).toBeVisible();
    await expect(page.locator('.editor-actions').getByRole('button', { name: 'Run Loop' })).toBeVisible();

    await keyboard.press('Control+Space');
    await expect(loop.suggestion('Lint to zero')).toBeVisible();
    await editor.screenshot('loop-recipes');
    await loop.suggestion('Lint to zero').click();
    await expect(loop.pane).toContainText('npm run lint');
    await keyboard.press('Escape');
    await keyboard.press('Control+End');
    await keyboard.type('  - ');
    await expect(loop.suggestion('regression')).toBeVisible();
    await editor.screenshot('loop-completions');
    await keyboard.type('links');
    await loop.suggestion('npm run check:links').click();
    await loop.saved().toContain('done:\n  - run: npm run lint\n  - run: npm test\n  - run: npm run check:links');

    const other = await openLoop(editor, 'other.yaml');
    await keyboard.press('Control+Space');
    await expect(page.locator('.suggest-widget.visible')).toBeVisible();
    await expect(other.suggestion('Lint to zero')).toBeHidden();
    await expect(other.lens(/Run Loop/)).toBeHidden();
    await keyboard.press('Escape');
  });

  await test.step('errors and advice appear with their fixes, and keys explain themselves', async () => {
    const loop = await openLoop(editor, '.donewhen/fix.yaml');
    const hover = page.locator('.monaco-hover:visible');
    const quickFix = async (word, title) => {
      await loop.word(word).click();
      // The editor's own look for fixes, a moment after the click, cancels one that is under way.
      await expect(async () => {
        await keyboard.press('Control+.');
        await expect(page.locator('.action-widget .monaco-list-row.focused')).toContainText(title, { timeout: 3000 });
      }).toPass();
      await keyboard.press('Enter');
    };

    await expect(loop.pane.locator('.squiggly-error')).toBeAttached();
    await expect(loop.lens('Check')).toBeVisible();
    await loop.word('stall').hover();
    await expect(hover).toContainText('Turns in a row without progress');
    await keyboard.press('Escape');
    await quickFix('trns', 'Change to turns');

    await expect(loop.pane.locator('.squiggly-warning')).toBeAttached();
    await loop.word('true').hover();
    await expect(hover).toContainText('this condition cannot fail');
    await editor.screenshot('loop-advice');
    await keyboard.press('Escape');
    await quickFix('true', 'Remove || true');

    await expect(loop.pane.locator('.squiggly-error, .squiggly-warning')).toHaveCount(0);
    await loop.saved().toBe(FLAWED.replace(' || true', '').replace('trns', 'turns'));
  });

  await test.step('lenses check one condition, show its result, and run the loop', async () => {
    const loop = await openLoop(editor, '.donewhen/make.yaml');

    // A click does nothing if the editor draws the lenses anew at that moment.
    const clickUntil = (lens, effect) =>
      expect(async () => {
        await lens.click();
        await expect(effect).toBeVisible({ timeout: 10_000 });
      }).toPass();

    await clickUntil(loop.lens('Check').nth(1), loop.lens(/Fails/));
    await expect(loop.lens(/Holds/)).toHaveCount(0);
    await clickUntil(loop.lens('Check').first(), loop.lens(/Holds/));
    await expect(loop.lens(/Holds/)).toHaveCount(1);
    await editor.screenshot('loop-lenses');

    await clickUntil(loop.lens(/Run Loop/), editor.status);
    await expect(editor.status).toContainText('Done');
    // Lenses are drawn only where they can be seen.
    await editor.command('View: Toggle Panel Visibility');
    await expect(loop.lens(/Holds/)).toHaveCount(2);
  });
});
