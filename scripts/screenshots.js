// Makes the pictures in docs/images from a real run of the sample project, in VS Code with the packaged extension.
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect as baseExpect } from '@playwright/test';
import { Editor } from '../test/e2e/support/editor.js';
import { packageExtension } from '../test/e2e/support/global-setup.js';
import { startServer } from '../test/e2e/support/server.js';
import { scratchFolder, writeFiles } from '../test/support/scratch.js';
import { projectRoot } from '../test/support/tools.js';

const IMAGES = join(projectRoot, 'docs/images');
const expect = baseExpect.configure({ timeout: 60_000 });

const SECOND_LOOP = `goal: Cover the bill's edge cases with tests.
agent: claude

done:
  - run: npm test || true
  - coverage: node --test --experimental-test-coverage
    atLeast: 90%

caps: { turns: 6, cost: 3, time: 20m }
`;

packageExtension();
mkdirSync(IMAGES, { recursive: true });
const folder = join(scratchFolder(), 'split-the-bill');
cpSync(join(projectRoot, 'media/sample'), folder, { recursive: true });

const server = await startServer({ contextOptions: { viewport: { width: 1360, height: 1020 } } });
try {
  const editor = await Editor.open(server, folder);
  await runSample(editor);
  await picture(editor, 'report-dark');
  await showTimeline(editor);
  await picture(editor, 'report-light');
  await showLoopFile(editor);
  await picture(editor, 'loop-file');
} finally {
  await server.stop();
}

async function runSample(editor) {
  await editor.showSideBar();
  await editor.command('Donewhen: Run Loop');
  await expect(editor.status).toContainText('Done');
  await editor.command('Donewhen: Open Report');
  await expect(editor.webview.getByRole('heading', { level: 1 })).toHaveText('Done');
  await editor.treeRow(/Done.*turns/).click();
  await editor.command('Notifications: Clear All Notifications');
  await shrinkPanel(editor.page, 120);
}

async function shrinkPanel(page, pixels) {
  const { x, y, width } = await page.locator('.part.panel').boundingBox();
  await page.mouse.move(x + width / 2, y - 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + pixels, { steps: 5 });
  await page.mouse.up();
}

async function showTimeline(editor) {
  await editor.command('View: Toggle Panel Visibility');
  await editor.command('View: Toggle Primary Side Bar Visibility');
  await editor.page.setViewportSize({ width: 1060, height: 1000 });
  await editor.setTheme('light');
  const timeline = editor.webview.getByRole('region', { name: 'What was tried' });
  for (const name of [/Turn 1/, /Turn 2/, /Turn 3/]) await timeline.getByRole('button', { name }).click();
  await timeline.getByRole('button', { name: 'Diff', exact: true }).last().click();
  await expect(timeline.getByRole('insertion')).toBeVisible();
  await timeline.evaluate((section) => scrollBy(0, section.getBoundingClientRect().top - 16));
}

async function showLoopFile(editor) {
  writeFiles(folder, { '.donewhen/coverage.yaml': SECOND_LOOP });
  await editor.command('View: Close All Editors');
  await editor.page.setViewportSize({ width: 1060, height: 460 });
  await editor.setTheme('dark');
  await editor.openFile('.donewhen/coverage.yaml');
  await expect(editor.page.locator('.codelens-decoration').first()).toBeVisible();
  await expect(editor.page.locator('.squiggly-warning, .squiggly-info').first()).toBeVisible();
  await editor.command('Go to Next Problem (Error, Warning, Info)');
}

async function picture({ page }, name) {
  await page.mouse.move(0, 0);
  // The webview and the terminal repaint a moment after the workbench does.
  await page.waitForTimeout(1500);
  await page.screenshot({ path: join(IMAGES, `${name}.png`) });
  console.log(`docs/images/${name}.png`);
}
