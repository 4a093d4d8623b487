import { basename, resolve } from 'node:path';
import { expect } from '@playwright/test';
import { donewhenIn } from '../../support/cli.js';

const THEMES = {
  dark: { media: { colorScheme: 'dark', forcedColors: 'none' }, workbench: '.vs-dark' },
  light: { media: { colorScheme: 'light', forcedColors: 'none' }, workbench: '.vs' },
  'high-contrast': { media: { colorScheme: 'dark', forcedColors: 'active' }, workbench: '.hc-black' },
};

/** One VS Code window, as a person sees it. Getters and `...Row` methods return locators. */
export class Editor {
  /** `path` is a folder or a `.code-workspace` file. */
  static async open(server, path) {
    const editor = new Editor(await server.context.newPage(), path, server.env);
    const kind = path.endsWith('.code-workspace') ? 'workspace' : 'folder';
    await editor.page.goto(`${server.url}/?${kind}=${encodeURIComponent(path)}`);
    await editor.#ready();
    return editor;
  }

  constructor(page, folder, env) {
    this.page = page;
    this.folder = folder;
    /** The command line, in this window's folder and with its state. */
    this.donewhen = donewhenIn(folder, env);
  }

  get status() {
    return this.page.locator('.statusbar-item[id="donewhen.donewhen.status"]');
  }

  /** The visible rows of the active terminal. */
  get terminal() {
    return this.page.locator('.terminal-wrapper.active .xterm-rows');
  }

  get webview() {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget');
  }

  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  quickRow(text) {
    return this.quickInput.locator('.monaco-list-row').filter({ hasText: text }).first();
  }

  treeRow(name) {
    return this.page.locator('.part.sidebar').getByRole('treeitem', { name }).first();
  }

  /** The first row of the side bar that shows this text. */
  row(text) {
    return this.page.locator('.part.sidebar').getByRole('treeitem').filter({ hasText: text }).first();
  }

  notification(text) {
    return this.page.locator('.notification-list-item').filter({ hasText: text });
  }

  /** Runs a command from the palette by its title, once it is offered there. */
  async command(title) {
    await this.#quickOpen(`>${title}`, title);
  }

  async openFile(path) {
    await this.#quickOpen(path, basename(path));
    await expect(this.page.locator(`.monaco-editor[data-uri$="${path}"]`)).toBeVisible();
  }

  async pick(text) {
    await this.quickRow(text).click();
  }

  /** Answers the input box whose title or prompt has `question`. */
  async answer(question, text) {
    await expect(this.quickInput).toContainText(question);
    const input = this.quickInput.locator('input[type=text]');
    await input.fill(text);
    await input.press('Enter');
  }

  /** Clicks a button of a notification or a dialog. */
  async press(within, button) {
    await within.getByRole('button', { name: button, exact: true }).click();
  }

  async inlineAction(row, title) {
    await row.hover();
    await row.getByRole('button', { name: title }).click();
  }

  /** The click toggles, and a window that is still restoring its layout may have been about to show it. */
  async showSideBar() {
    const title = this.page.locator('.part.sidebar .title-label', { hasText: 'Donewhen' });
    await expect(async () => {
      if (!(await title.isVisible())) await this.#activity.click();
      await title.waitFor({ timeout: 3000 });
    }).toPass();
  }

  /** Only three are shown at once, so older ones can hide the one that a test waits for. */
  async clearNotifications() {
    await this.command('Notifications: Clear All Notifications');
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.#ready();
  }

  /** `dark`, `light` or `high-contrast`. */
  async setTheme(name) {
    await this.page.emulateMedia(THEMES[name].media);
    await expect(this.page.locator(`.monaco-workbench${THEMES[name].workbench}`)).toBeVisible();
  }

  /** With `DONEWHEN_SCREENSHOTS` naming a folder, saves the window there in the dark and the light theme. */
  async screenshot(name, { folder = process.env.DONEWHEN_SCREENSHOTS, themes = ['light', 'dark'] } = {}) {
    if (!folder) return;
    // Away from anything that would show a tooltip.
    await this.page.mouse.move(0, 0);
    for (const theme of themes) {
      await this.setTheme(theme);
      // Webviews and the terminal repaint a moment after the workbench does.
      await this.page.waitForTimeout(500);
      await this.page.screenshot({ path: resolve(folder, `${name}-${theme}.png`) });
    }
  }

  /** Leaving the page first lets the workbench shut its extension host down. */
  async close() {
    this.page.on('dialog', (dialog) => dialog.accept());
    await this.page.goto('about:blank');
    await this.page.close();
  }

  get #activity() {
    return this.page.locator('.activitybar a.action-label[aria-label^="Donewhen"]');
  }

  async #ready() {
    await this.#activity.waitFor();
    // With no GPU, one spinner keeps a core busy.
    await this.page.addStyleTag({ content: '*, ::before, ::after { animation: none !important }' });
  }

  async #quickOpen(query, label) {
    const input = this.quickInput.locator('input[type=text]');
    const row = this.quickInput
      .locator('.monaco-list-row')
      .filter({ has: this.page.getByText(label, { exact: true }) });
    let patience = 250;
    await expect(async () => {
      // An open palette keeps the commands that it opened with, so one that is about to be offered needs a new look.
      patience = Math.min(patience * 2, 8000);
      if (await input.isVisible()) await input.press('Escape');
      await this.page.keyboard.press('F1');
      await input.fill(query, { timeout: 5000 });
      await row.first().waitFor({ timeout: patience });
      await row.first().click({ timeout: 5000 });
    }).toPass({ intervals: [0], timeout: 90_000 });
  }
}
