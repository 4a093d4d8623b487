import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { checkWith, recordRun } from '../support/recorded-run.js';
import { readText, scratchFolder, scratchRepository } from '../support/scratch.js';
import { openReport } from './support/report.js';
import { test } from './support/test.js';

const KEPT = 'one\ntwo\nthree\n';

test('the report follows a run, and leads to its files, diffs, restores and exports', async ({ open, server }) => {
  process.env.DONEWHEN_HOME = server.env.DONEWHEN_HOME;
  const root = scratchRepository({
    'cart.js': 'start\n',
    'old.txt': KEPT,
    'notes.md': 'old\n',
    'test/cart.test.js': KEPT,
  });
  symlinkSync(join(scratchFolder({ 'elsewhere.js': '' }), 'elsewhere.js'), join(root, 'link.js'));
  const run = await recordRun(root);
  await run.turn({ files: { 'cart.js': 'first\n', 'old.txt': null, 'new.txt': KEPT }, message: '<b>Fixed.</b>' });
  const editor = await open(root);
  const violations = [];
  editor.page.on(
    'console',
    (message) => /webview\.js|inline style/.test(message.text()) && violations.push(message.text()),
  );
  const report = await openReport(editor, 'Running');
  const closeEditor = async () => {
    await editor.command('View: Close Editor');
    await expect(report.title).toBeVisible();
  };

  await test.step('it is live: tool calls, a wait and its countdown, the ending', async () => {
    await expect(report.region('What changed')).toContainText('old.txt → new.txt');
    await run.startTurn([{ kind: 'tool', name: 'Bash', text: 'npm test' }]);
    await expect(report.page.getByRole('log')).toHaveText('Bash npm test');
    run.append({
      type: 'wait.started',
      why: 'quota',
      text: 'Rate limited.',
      until: new Date(Date.now() + 9e5).toISOString(),
    });
    await expect(report.page.getByRole('status')).toHaveText('WaitingRate limited.');
    const timer = report.page.getByRole('timer');
    await expect(timer).not.toHaveText(await timer.textContent());
    run.append({ type: 'wait.ended' });
    run.append({ type: 'file.saved', path: 'notes.md' });
    const failures = ['test/cart.test.js', 'link.js', '../outside.js'].map((file) => ({
      name: 'total',
      message: '',
      file,
      line: 2,
    }));
    await run.turn({ files: { 'cart.js': 'last\n', 'notes.md': 'mine\n' }, check: checkWith(3, { failures }) });
    await run.end('stopped', 'cancelled');
    await expect(report.title).toHaveText('Stopped: cancelled');
    await expect(report.region('Diff of the whole run').getByRole('insertion')).toHaveText(['last', 'mine']);
  });

  await test.step('what was opened is still open after a reload', async () => {
    await report.page.getByRole('button', { name: /Turn 1/ }).press('Enter');
    await report.press('Prompt');
    await expect(report.region('Prompt')).toHaveText('The prompt of turn 1');
    await editor.reload();
    await expect(report.region('Prompt')).toHaveText('The prompt of turn 1');
    await expect(report.page.getByRole('blockquote')).toHaveText('<b>Fixed.</b>');
  });

  await test.step('a failure opens at its line, but only inside the repository', async () => {
    await expect(report.region('What still fails').getByRole('button')).toHaveText([
      'test/cart.test.js:2',
      'link.js:2',
    ]);
    await report.press('link.js:2');
    await expect(editor.notification('link.js is outside the repository')).toBeVisible();
    await report.press('test/cart.test.js:2');
    await expect(editor.page.locator('.monaco-editor[data-uri$="test/cart.test.js"]')).toBeVisible();
    await expect(editor.page.locator('.statusbar')).toContainText('Ln 2, Col 1');
    await closeEditor();
  });

  await test.step("a turn and a file open in the editor's own diffs", async () => {
    await report.press('Open Changes', report.region('What was tried'));
    await expect(editor.page.locator('.multiDiffEntry:visible')).toContainText([/cart\.js.*first/s, /new\.txt/]);
    await closeEditor();
    await expect(
      report.region('What was tried').getByRole('button', { name: 'Open Changes' }).first(),
    ).toBeInViewport();
    await expect(report.title).not.toBeInViewport();
    await report.press('cart.js', report.region('What changed'));
    await expect(editor.page.locator('.monaco-diff-editor .editor.modified')).toContainText('last');
    await closeEditor();
  });

  await test.step("a restore is previewed, spares the person's file, and is undone", async () => {
    await editor.clearNotifications();
    await report.press('Restore…');
    await editor.pick('Start');
    await expect(editor.dialog).toContainText(/Overwrite cart\.js\s*Delete new\.txt\s*Bring back old\.txt/);
    await expect(editor.dialog).toContainText(/notes\.md stays as it is.*does not take back commits/s);
    await editor.screenshot('restore');
    await editor.press(editor.dialog, 'Show Diff');
    await expect(editor.page.locator('.multiDiffEntry').filter({ hasText: 'cart.js' })).toContainText('start');
    expect(readText(root, 'cart.js')).toBe('last\n');
    await editor.press(editor.notification('Restore the files to the start'), 'Restore');
    await expect(editor.notification('Restored 3 files')).toBeVisible();
    expect(['cart.js', 'old.txt', 'notes.md'].map((name) => readText(root, name))).toEqual(['start\n', KEPT, 'mine\n']);
    await editor.press(editor.notification('Restored 3 files'), 'Undo');
    await expect(editor.notification('Put back 3 files')).toBeVisible();
    expect([readText(root, 'cart.js'), existsSync(join(root, 'old.txt'))]).toEqual(['last\n', false]);
    await closeEditor();
  });

  await test.step("a turn is restored with the person's file, and undone from the palette after a later run", async () => {
    await report.press('Restore to Here…');
    await editor.press(editor.dialog, 'Include My Files');
    await expect(editor.dialog).toContainText('Overwrite notes.md');
    await editor.press(editor.dialog, 'Restore');
    await expect(editor.notification('Restored 2 files')).toBeVisible();
    expect([readText(root, 'cart.js'), readText(root, 'notes.md')]).toEqual(['first\n', 'old\n']);
    await (await recordRun(root)).end('stopped', 'cancelled');
    await editor.command('Donewhen: Undo Restore');
    await editor.press(editor.dialog, 'Undo');
    await expect.poll(() => readText(root, 'notes.md')).toBe('mine\n');
  });

  await test.step('it is exported as a page and as Markdown', async () => {
    const page = `donewhen-${run.runId}.html`;
    await editor.clearNotifications();
    await report.press('Export…');
    await editor.pick('HTML Page');
    await expect(editor.quickInput.locator('input[type=text]')).toHaveValue(join(root, page));
    await editor.press(editor.quickInput, 'OK');
    await expect(editor.notification(`The report is in ${page}`)).toBeVisible();
    expect(readText(root, page)).toContain('The prompt of turn 2');
    await report.press('Export…');
    await editor.pick('Markdown');
    await expect(editor.page.locator('.monaco-editor[data-uri^="untitled"]')).toContainText(/#\sStopped:\scancelled/);
  });
  expect(violations).toEqual([]);
});
