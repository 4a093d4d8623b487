import { expect } from '@playwright/test';
import { recordRun } from '../support/recorded-run.js';
import { readText, writeFiles } from '../support/scratch.js';
import { endings, FIX, loopFile, PROJECT, turnGate } from './support/projects.js';
import { openReport } from './support/report.js';
import { test } from './support/test.js';

const QUESTION = `Add or subtract? ${'The name says one thing and the code does the other. '.repeat(10)}Which is it?`;

test("the report's buttons steer a run and settle its ending", async ({ open, server }) => {
  const gate = turnGate();
  const editor = await open({
    ...PROJECT,
    ...loopFile('waits', `echo 'Thinking hard'; ${gate.wait}`),
    ...loopFile('asks', `case "$(cat)" in *"use addition"*) ${FIX};; *) echo 'BLOCKED: ${QUESTION}';; esac`),
    ...loopFile('cheats', `sed 's/, 5)/, -1)/' sum.test.js > t && mv t sum.test.js`, { caps: { turns: 1 } }),
  });
  let report;

  await test.step('note, pause, resume, cancel and continue', async () => {
    const running = editor.donewhen('run', 'waits');
    report = await openReport(editor, 'Running');
    await expect(report.page.getByRole('log')).toContainText('Thinking hard');
    await report.press('Pause');
    await report.press('Send Note…');
    await editor.answer('Send Note', 'Mind the sign');
    await expect(report.region('What was tried')).toContainText('Mind the sign');
    gate.release(1);
    await expect(report.title).toHaveText('Paused');
    await report.press('Resume');
    await expect(report.page.getByRole('status')).toContainText('working on turn 2');
    await report.press('Cancel Run');
    await expect(report.title).toHaveText('Stopped: cancelled');
    await running;
    await report.press('Continue');
    await expect(editor.quickInput).toContainText('Continue waits with fresh caps');
    await editor.page.keyboard.press('Escape');
  });

  await test.step('the report follows an answer to the next run, and leads back', async () => {
    await editor.donewhen('run', 'asks');
    report = await openReport(editor, 'Blocked: question');
    expect((await report.region('Verdict').textContent()).split('Add or subtract?')).toHaveLength(2);
    await expect(report.region('Verdict')).toContainText(QUESTION);
    await editor.screenshot('question');
    await report.press('Answer');
    const tab = editor.page.locator('.tabs-container .tab');
    const firstTitle = await tab.innerText();
    await editor.answer(QUESTION, 'use addition');
    await expect(report.title).toHaveText('Done');
    await expect(tab).toHaveCount(1);
    await expect(tab).not.toHaveText(firstTitle);
    await expect(report.region('Earlier runs')).toContainText(/2 runs.*Add or subtract\?.*You said: use addition/);
    await editor.screenshot('answered');
    await report.press('About this run');
    await report.page.getByRole('definition').getByRole('button').press('Enter');
    await expect(report.region('Verdict').getByRole('button')).toHaveText(['Open the Next Run']);
    await report.press('Open the Next Run');
    await expect(report.title).toHaveText('Done');
  });

  await test.step('a test change is shown beside its buttons, put back, and accepted', async () => {
    writeFiles(editor.folder, PROJECT);
    await editor.donewhen('run', 'cheats');
    report = await openReport(editor, 'Blocked: tests changed');
    await expect(report.region('Verdict').getByRole('insertion')).toContainText('sum(2, 3), -1)');
    await editor.screenshot('test-change');
    await editor.clearNotifications();
    await report.press('Put the Originals Back');
    await editor.press(editor.dialog, 'Restore');
    await expect(editor.notification('Restored 1 file')).toBeVisible();
    expect(readText(editor.folder, 'sum.test.js')).toBe(PROJECT['sum.test.js']);
    await expect(report.page.getByRole('status')).toContainText('you have put the originals back');
    await expect(report.region('Verdict').getByRole('button')).toHaveText(['Continue']);
    await editor.screenshot('originals-back');
    await editor.press(editor.notification('Restored 1 file'), 'Undo');
    await expect(editor.notification('Put back 1 file')).toBeVisible();
    await editor.clearNotifications();
    await report.page.getByRole('button', { name: 'Accept', exact: true }).dblclick();
    await expect(report.title).toHaveText('Done');
    await expect(report.region('Earlier runs')).toContainText('You accepted the changes to sum.test.js');
    await expect(report.region('What changed')).toContainText('sum.test.js');
    await expect(editor.page.locator('.notification-list-item .codicon-error')).toHaveCount(0);
    expect((await endings(editor)).slice(0, 2)).toEqual(['done: passed', 'blocked: test-change']);
    await editor.screenshot('accepted');
  });

  await test.step('a denial offers to allow the command, or to re-plan', async () => {
    process.env.DONEWHEN_HOME = server.env.DONEWHEN_HOME;
    const run = await recordRun(editor.folder);
    await run.turn({
      files: { 'long.js': `${'let line;\n'.repeat(5000)}let last;\n` },
      denied: ['npm install'],
      progress: 'none',
    });
    await run.end('blocked', 'permission', { detail: 'npm install' });
    report = await openReport(editor, 'Blocked: permission needed');
    await report.press('Allow and Continue');
    await expect(editor.dialog).toContainText('npm install');
    await editor.press(editor.dialog, 'Cancel');
    await report.press('Re-plan');
    await expect(editor.quickInput).toContainText('a different approach');
    await editor.page.keyboard.press('Escape');
  });

  await test.step('a long diff is drawn as it is scrolled to', async () => {
    await expect(report.region('Diff of the whole run')).toContainText('long.js');
    await report.page.getByRole('button', { name: 'About this run' }).focus();
    await expect(report.page.getByRole('insertion').last()).toHaveText('let last;');
    expect(await report.page.getByRole('insertion').count()).toBeLessThan(500);
  });
});
