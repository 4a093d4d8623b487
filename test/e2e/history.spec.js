import { expect } from '@playwright/test';
import { checkWith, recordRun } from '../support/recorded-run.js';
import { scratchRepository } from '../support/scratch.js';
import { PROJECT } from './support/projects.js';
import { openReport } from './support/report.js';
import { test } from './support/test.js';

const MARKUP = '$(bug) [click](command:workbench.action.openSettings) <b>bold</b> \x1b[2J';

test('History and the status bar draw runs of every shape', async ({ open, server }) => {
  process.env.DONEWHEN_HOME = server.env.DONEWHEN_HOME;
  const folder = scratchRepository(PROJECT);
  // With the four that follow, one more than a page.
  for (let number = 1; number <= 27; number++) {
    await (await recordRun(folder, { loop: `loop-${number}.` })).end('stopped', 'cancelled');
  }
  const editor = await open(folder);

  await test.step('a window that opens shows the last outcome, without announcing it', async () => {
    await expect(editor.status).toHaveText('Stopped: cancelled');
    await expect(editor.notification('cancelled')).toHaveCount(0);
    await editor.showSideBar();
    // The time comes first, since a narrow view cuts off the end.
    await expect(editor.row('loop-27.')).toHaveText(/^loop-27\.[\d:-]+ · Stopped: cancelled/);
  });

  await test.step('a checklist, and a wait with its countdown', async () => {
    const items = ['Sign in', 'Sign out'].map((title) => ({ id: title, title, status: 'open' }));
    const run = await recordRun(editor.folder, { loop: 'stories', items });
    await run.turn({ files: { 'src/sign-in.js': 'export {};\n' }, check: checkWith(2) });
    run.append({ type: 'item.changed', ...items[0], status: 'accepted' });
    const until = new Date(Date.now() + 600_000).toISOString();
    run.append({ type: 'wait.started', why: 'quota', text: 'Rate limited.', until });

    await expect(editor.status).toHaveText(/Retrying in \d+m(\d+s)? · Items 1\/2 · Turn 1\/4/);
    await expect(editor.status).not.toHaveText(await editor.status.innerText());
    await expect(editor.row('Checklist')).toContainText('1 of 2 accepted');
    await editor.row('Checklist').click();
    // The items push the turn's row down as they appear.
    await expect(editor.row('Sign out')).toBeVisible();
    await editor.row(/^Turn 1/).click();
    await expect(editor.row('sign-in.js')).toContainText('src · added · +1 −0');
    await editor.screenshot('waiting');

    run.append({ type: 'wait.ended' });
    run.append({ type: 'check.started', turn: 1 });
    await expect(editor.status).toHaveText(/^\s*Checking · Items/);
    run.append({ type: 'check.progress', ms: 40_000, lastMs: 130_000 });
    await expect(editor.status).toHaveText(/^\s*Checking 40s of about 2m10s · Items/);
    const report = await openReport(editor, 'Running');
    await expect(report.page.getByRole('status')).toContainText('Checking: 40s of about 2m10s.');
    await editor.screenshot('slow-check');
    await editor.command('View: Close All Editors');
    await run.end('stopped', 'quota', { detail: 'The quota is used up.', resetsAt: until });
    await editor.press(editor.notification('out of quota'), /^Continue at \d/);
    await editor.pick('when the quota resets');
    await expect(editor.terminal).toContainText('Waiting for the quota to reset');
    await editor.command('Terminal: Kill the Active Terminal Instance');
  });

  await test.step('work that could not be applied is said to be elsewhere, and cannot be restored', async () => {
    const run = await recordRun(editor.folder, { loop: 'apart', worktree: editor.folder });
    await run.turn({ check: checkWith(0) });
    await run.end('done', 'passed', { landing: { result: 'kept', summary: 'The work is on the branch spare.' } });
    await expect(editor.notification('The work is on the branch spare.').locator('.codicon-warning')).toBeVisible();
    await editor.row('apart').click({ button: 'right' });
    await expect(editor.page.getByRole('menuitem', { name: 'Export Report' })).toBeVisible();
    await expect(editor.page.getByRole('menuitem', { name: /Restore/ })).toHaveCount(0);
    await editor.page.keyboard.press('Escape');
    await editor.clearNotifications();
  });

  await test.step('a schedule that finds the same failure again points to the earlier run', async () => {
    await (await recordRun(editor.folder, { loop: 'nightly', trigger: 'schedule' })).end('stopped', 'unproven');
    await expect(editor.row('nightly')).toContainText("Same failure: see the earlier run's work");
    await expect(editor.row('nightly').locator('.codicon-error')).toHaveCount(0);
  });

  await test.step("other people's text stays text", async () => {
    const run = await recordRun(editor.folder, { loop: MARKUP });
    await run.turn({ activity: [{ kind: 'text', text: MARKUP }] });
    await run.end('blocked', 'question', { detail: MARKUP });

    const notification = editor.notification('The maker asks');
    await expect(notification).toContainText('command:workbench.action.openSettings');
    await expect(notification.locator('.notification-list-item-message').locator('a, b, .codicon')).toHaveCount(0);
    await expect(editor.row('<b>bold</b>').first()).toContainText('bug');
    await editor.press(notification, 'Answer');
    await expect(editor.quickInput).toContainText('command:workbench.action.openSettings');
    await expect(editor.quickInput.locator('.quick-input-message a, .codicon-bug')).toHaveCount(0);
    await editor.page.keyboard.press('Escape');

    await editor.status.hover();
    await expect(editor.page.locator('.monaco-hover')).toContainText('<b>bold</b>');
    await editor.command('Donewhen: Show Run in Terminal');
    await editor.pick('<b>bold</b>');
    await expect(editor.terminal).toContainText(/The maker asks.*<b>bold<\/b>/);
    await expect(editor.page.locator('.codicon-bug')).toHaveCount(0);
  });

  await test.step("a next step in a run's terminal is a link", async () => {
    const { x, y, height } = await editor.terminal.getByText('Donewhen: Answer').boundingBox();
    await expect(async () => {
      await editor.page.mouse.move(x + 20, y - height);
      await editor.page.mouse.move(x + 20, y + height / 2);
      await expect(editor.page.locator('.xterm-cursor-pointer, .monaco-hover:has-text("Answer")').first()).toBeVisible({
        timeout: 3000,
      });
    }).toPass();
    await editor.page.keyboard.down('Control');
    await editor.page.mouse.down();
    await editor.page.mouse.up();
    await editor.page.keyboard.up('Control');
    await expect(editor.quickInput).toContainText('The maker asks');
    await editor.page.keyboard.press('Escape');
  });

  await test.step('a row opens its report, and History pages', async () => {
    await editor.row('loop-27.').click();
    await expect(editor.webview.getByText('The run was cancelled').first()).toBeVisible();
    await editor.page.getByRole('tree', { name: 'History' }).press('End');
    await expect(editor.row('loop-2.')).toBeVisible();
    await expect(editor.row('loop-1.')).toBeHidden();
    await editor.row('Show older runs').click();
    await expect(editor.row('loop-1.')).toBeVisible();
  });
});
