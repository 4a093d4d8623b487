import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { readText, scratchFolder, scratchRepository } from '../support/scratch.js';
import { endings, FIX, loopFile, PROJECT, spends, turnGate } from './support/projects.js';
import { test } from './support/test.js';

test('a run is watched, steered and reloaded on its way to done', async ({ open }) => {
  const gate = turnGate();
  const maker = `prompt=$(cat); ${spends(0.25)}; echo "Looking at turn $DONEWHEN_TURN"; ${gate.wait}
    case "$prompt" in *"try a plus"*) ${FIX};; esac`;
  const editor = await open({ ...PROJECT, ...loopFile('fix-sum', maker, { goal: 'Make sum add.' }), 'notes.md': '' });
  await editor.showSideBar();

  await test.step('the status bar, the terminal and the trees show it live', async () => {
    await editor.inlineAction(editor.row('fix-sum'), 'Run Loop');
    await expect(editor.status).toHaveText('Turn 1/4 · $0.25/$5 · Stall 0/3');
    await expect(editor.terminal).toContainText('Looking at turn 1');
    await expect(editor.row(/^Turn 1/)).toContainText('$0.25 · working');
    await expect(editor.row('node --test')).toContainText('1 failed, 0 passed');
    await editor.screenshot('running');
  });

  await test.step('it comes back after a reload', async () => {
    await editor.reload();
    await expect(editor.status).toHaveText('Turn 1/4 · $0.25/$5 · Stall 0/3');
    await expect(editor.terminal).toContainText('Looking at turn 1');
    await expect(editor.row('node --test')).toContainText('1 failed, 0 passed');
    expect(await endings(editor)).toEqual(['live']);
  });

  await test.step("it takes a note, pauses and resumes, and a file saved meanwhile is the person's", async () => {
    await editor.openFile('notes.md');
    await editor.page.keyboard.type('mine');
    await editor.command('File: Save');
    await editor.command('Donewhen: Pause');
    await editor.command('Donewhen: Send Note');
    await editor.answer('next turn', 'try a plus');
    await expect(editor.terminal).toContainText('Your note: try a plus');
    gate.release(1);
    await expect(editor.status).toHaveText('Paused · Turn 1/4 · $0.25/$5 · Stall 1/3');
    await expect(editor.row('fix-sum')).toContainText('Paused');
    await editor.status.click();
    await editor.screenshot('status-menu');
    await editor.pick('Resume');
    gate.release(2);
  });

  await test.step('the ending is told once, and stays in the status bar and History', async () => {
    await expect(editor.status).toHaveText('Done · 2 turns · $0.50');
    await expect(editor.notification('Every condition holds after 2 turns')).toHaveCount(1);
    expect(readText(editor.folder, 'sum.js')).toContain('a + b');
    expect((await editor.donewhen('logs')).stdout).toContain('You saved notes.md');
    await editor.row(/^Turn 2/).click();
    await expect(editor.row('sum.js')).toContainText('+1 −3');
    await editor.screenshot('done');
    await editor.row('sum.js').click();
    await expect(editor.page.locator('.monaco-diff-editor .editor.modified')).toContainText('=> a + b');
    await editor.status.click();
    await expect(editor.webview.getByText('Every condition holds after 2 turns')).toBeVisible();
    await expect(editor.status).toBeHidden();
  });

  await test.step('a restore from a shell leaves a file with unsaved changes alone', async () => {
    await editor.openFile('sum.js');
    await editor.page.keyboard.type('// unsaved');
    await expect.poll(async () => (await editor.donewhen('restore', '--turn', '0')).stdout).toContain('unsaved');
    await editor.donewhen('restore', '--turn', '0', '--yes');
    expect(readText(editor.folder, 'sum.js')).toContain('a + b');
  });
});

test('every way to cancel ends the run', async ({ open }) => {
  const maker = `echo Working; ${turnGate().wait}`;
  // Through a link, as a folder often is on macOS, while a shell's run knows it by its real path.
  const link = join(scratchFolder(), 'link');
  symlinkSync(scratchRepository({ ...PROJECT, ...loopFile('slow', maker) }), link);
  const editor = await open(link);
  let cancelled = 0;
  const start = async (begin = () => editor.command('Donewhen: Run Loop')) => {
    await begin();
    await expect(editor.status).toContainText('Turn 1/4');
  };
  const expectCancelled = async (count = 1) => {
    cancelled += count;
    await expect.poll(() => endings(editor)).toEqual(Array(cancelled).fill('stopped: cancelled'));
    await expect(editor.status).toContainText('Stopped: cancelled');
  };

  await test.step('Ctrl-C in its terminal', async () => {
    await start();
    await editor.page.locator('.terminal-wrapper.active .xterm-screen').click();
    await editor.page.keyboard.press('Control+C');
    await expectCancelled();
    await expect(editor.terminal).toContainText('Stopped: cancelled');
    await editor.showSideBar();
    await expect(editor.row('node --test')).toContainText('1 failed');
  });

  await test.step('killing its terminal', async () => {
    await start();
    await editor.command('Terminal: Kill the Active Terminal Instance');
    await expectCancelled();
  });

  await test.step('ending its task', async () => {
    await start(async () => {
      await editor.command('Tasks: Run Task');
      await editor.pick('donewhen');
      await editor.pick('slow');
    });
    await expect(editor.terminal).toContainText('Working');
    await editor.command('Tasks: Terminate Task');
    await editor.pick('slow');
    await expectCancelled();
  });

  await test.step('a click and Enter, for a run that a shell started', async () => {
    const inShell = editor.donewhen('run', 'slow');
    await start(() => {});
    await editor.command('Donewhen: Run Loop');
    await expect(editor.notification('is already working in')).toBeVisible();
    await editor.status.click();
    await expect(editor.quickRow('Cancel')).toBeVisible();
    await editor.page.keyboard.press('Enter');
    expect((await inShell).exitCode).toBe(130);
    await expectCancelled();
  });

  await test.step('Cancel All, for several at once in worktrees', async () => {
    await start(() => editor.command('Donewhen: Run Loop in a Worktree'));
    await editor.command('Donewhen: Run Loop in a Worktree');
    await expect(editor.status).toContainText('2 loops');
    await editor.status.click();
    await editor.screenshot('several');
    await editor.pick('Cancel All');
    await expectCancelled(2);
  });
});
