import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from '@playwright/test';
import { readText, scratchFolder, scratchRepository, writeFiles } from '../support/scratch.js';
import { endings, FIX, loopFile, PROJECT, spends } from './support/projects.js';
import { test } from './support/test.js';

test('a loop is written, checked, braked, exported and scheduled', async ({ open }) => {
  const scripts = { test: 'node --test', lint: 'node --check sum.js' };
  const editor = await open({ ...PROJECT, 'package.json': JSON.stringify({ type: 'module', scripts }) });
  const activeFile = editor.page.locator('.editor-instance .view-lines');
  await editor.showSideBar();

  await test.step('New Loop proposes what the project has', async () => {
    await editor.command('Donewhen: New Loop');
    await expect(editor.quickRow('Lint is clean')).toContainText('npm run lint');
    await editor.screenshot('new-loop');
    await editor.press(editor.quickInput, 'OK');
    await editor.answer('What should the agent do', 'Make sum add.');
    await editor.answer('A name', 'config');
    await editor.answer('is reserved', 'sum');
    await editor.pick('This project');
    await expect(activeFile).toContainText('goal: Make sum add.');
    await expect(editor.row('Caps')).toContainText('4 turns · $5 · 30m · stall 3');
  });

  await test.step('Check Conditions shows each result, and starts no run', async () => {
    await editor.command('Donewhen: Check Conditions');
    await expect(editor.row('npm test').locator('.codicon-error')).toBeVisible();
    await expect(editor.row('npm run lint').locator('.codicon-pass')).toBeVisible();
    await editor.screenshot('checked');
    await editor.press(editor.notification('1 of 2 conditions met'), 'Show Output');
    await expect(activeFile).toContainText('adds two numbers');

    writeFiles(editor.folder, { 'sum.js': 'export const sum = (a, b) => a + b;\n' });
    await editor.inlineAction(editor.row('npm test'), 'Check Conditions');
    await expect(editor.notification('npm test holds')).toBeVisible();
    await expect(editor.row('npm test').locator('.codicon-pass')).toBeVisible();
    expect(await endings(editor)).toEqual([]);
  });

  await test.step('Export Loop opens the other form', async () => {
    await editor.command('Donewhen: Export Loop');
    await editor.pick('Goal sentence');
    await expect(activeFile).toContainText(/npm.test.*4.turns/);
  });

  await test.step('a goal sentence is refused if it is an opinion, and otherwise shown before it runs', async () => {
    await editor.command('Donewhen: New Loop from a Goal Sentence');
    await editor.answer('what must be true', 'the code is clean');
    await editor.answer('is an opinion', 'npm test exits 0, or stop after 2 turns');
    await editor.answer('A name', 'from-goal');
    await editor.pick('This project');
    await expect(activeFile).toContainText('turns: 2');
    await expect(editor.notification('that your sentence describes')).toContainText('Run Loop');
    expect(await endings(editor)).toEqual([]);
  });

  await test.step('a schedule is enabled and disabled from its row', async () => {
    writeFiles(editor.folder, loopFile('yearly', FIX, { schedule: { cron: '0 0 29 2 *' } }));
    await expect(editor.row(/^Schedule/)).toContainText('not enabled');
    await editor.inlineAction(editor.row(/^Schedule/), 'Enable Schedule');
    await editor.press(editor.dialog, 'Enable');
    await expect(editor.row(/^Schedule/)).toContainText('next');
    const edit = (more) =>
      writeFiles(editor.folder, loopFile('yearly', FIX, { schedule: { cron: '0 0 29 2 *' }, ...more }));
    edit({ goal: 'Something else.' });
    await expect(editor.row(/^Schedule/)).toContainText('Changed: enable again');
    edit({});
    await expect(editor.row(/^Schedule/)).toContainText('next');
    await editor.inlineAction(editor.row(/^Schedule/), 'Disable Schedule');
    await expect(editor.row(/^Schedule/)).toContainText('not enabled');
  });

  await test.step('a file that breaks on disk shows its error', async () => {
    writeFiles(editor.folder, {
      '.donewhen/from-goal.yaml': 'done: [npm test]\ncaps: { turn: 2 }\n',
    });
    await expect(editor.row('from-goal')).toContainText('has errors');
    await expect(editor.row('line 2')).toContainText('turns');
  });

  await test.step('a schedule is enabled from the palette, with its ceiling in sight', async () => {
    const schedule = { cron: '* * * * * *', dailyCost: 2 };
    writeFiles(editor.folder, { ...PROJECT, ...loopFile('nightly', `${spends(0.1)}; ${FIX}`, { schedule }) });
    await editor.command('Donewhen: Enable Schedule');
    await editor.pick('nightly');
    await expect(editor.dialog).toContainText('at most $2 a day');
    await editor.press(editor.dialog, 'Enable');
  });

  // Here, because a schedule takes up to ten seconds to be noticed.
  await test.step('Test the Brake shows the caps stop a maker', async () => {
    await editor.command('Donewhen: Test the Brake');
    await editor.pick('sum');
    await editor.pick('scripted maker');
    await expect(editor.terminal).toContainText('The brake holds');
    await editor.screenshot('brake');
  });

  await test.step('the schedule fires in a worktree, until it is disabled', async () => {
    await expect.poll(() => endings(editor)).toContain('done: passed');
    expect(readText(editor.folder, 'sum.js')).toBe(PROJECT['sum.js']);

    await editor.command('Donewhen: Disable Schedule');
    const schedules = async () => (await editor.donewhen.json('schedule', 'list')).ending;
    await expect.poll(schedules).toMatchObject([{ status: 'disabled' }, { status: 'disabled' }]);
    await expect.poll(() => endings(editor)).not.toContain('live');
  });
});

test('a personal loop runs in the folder that is picked for it', async ({ open, server }) => {
  const [first, second] = [scratchRepository(PROJECT), scratchRepository(PROJECT)];
  const personal = join(server.env.DONEWHEN_HOME, 'loops');
  const workspace = scratchFolder({
    'two.code-workspace': JSON.stringify({ folders: [{ path: first }, { path: second }] }),
  });
  writeFiles(personal, { 'mine.yaml': Object.values(loopFile('mine', FIX))[0] });
  try {
    const editor = await open(join(workspace, 'two.code-workspace'));
    await editor.showSideBar();
    // VS Code in a browser now and then opens a new workspace file with none of its folders.
    const noFolders = editor.page.getByText('Open a folder to run a loop in it');
    await editor.row(basename(first)).or(noFolders).first().waitFor();
    if (await noFolders.isVisible()) {
      await editor.reload();
      await editor.showSideBar();
    }
    await expect(editor.row(basename(first))).toContainText('personal');
    await editor.command('Donewhen: Run Loop');
    await editor.pick(basename(second));
    await expect(editor.status).toContainText('Done');
    await expect(editor.row(basename(second))).toContainText('Done');
    await expect(editor.row(basename(first))).not.toContainText('Done');
    const conditions = editor.page.getByRole('tree', { name: 'Loops' }).getByRole('treeitem', { name: /^node --test/ });
    await expect(conditions.nth(1).locator('.codicon-pass')).toBeVisible();
    await expect(conditions.nth(0).locator('.codicon-circle-large-outline')).toBeVisible();
    expect([first, second].map((folder) => readText(folder, 'sum.js').includes('a + b'))).toEqual([false, true]);
  } finally {
    rmSync(personal, { recursive: true });
  }
});
