import { expect } from '@playwright/test';
import { startModel } from '../support/model/server.js';
import { create, edit, say, shell } from '../support/model/steps.js';
import { readText, writeFiles } from '../support/scratch.js';
import { claudeFor } from './support/claude.js';
import { PROJECT } from './support/projects.js';
import { test } from './support/test.js';

const FIX = [edit('sum.js', '  return a - b;', '  return a + b;'), say('The sign was wrong.')];
const NEW_TEST = PROJECT['sum.test.js'].replace('adds two numbers', 'adds one number').replace('(2, 3)', '(5)');

test('the real Claude Code is driven from the palette', async ({ open }) => {
  let steps = [];
  const model = await startModel({ maker: () => steps.shift() ?? say('Nothing more to do.') });
  const editor = await open(PROJECT);
  const history = async () => JSON.parse((await editor.donewhen('history', '--json')).stdout);

  await test.step('with no agent, it says how to get one', async () => {
    await editor.command('Donewhen: Run Loop Until Tests Pass');
    await editor.press(editor.notification('No coding agent was found'), 'Show Agents');
    await expect(editor.quickRow('Claude Code')).toContainText('npm install -g');
    await editor.screenshot('agents');
    await editor.page.keyboard.press('Escape');
  });

  await test.step('the agent path setting finds it', async () => {
    writeFiles(editor.folder, {
      '.vscode/settings.json': JSON.stringify({ 'donewhen.agentPath': claudeFor(model, editor.folder) }),
    });
    await untilClaudeIsFound(editor);
  });

  await test.step('with no tests it asks for a command, and a mistyped one can be changed after Continue', async () => {
    writeFiles(editor.folder, { 'package.json': '{}', 'sum.test.js': null });
    await editor.command('Donewhen: Run Loop Until Tests Pass');
    await expect(editor.quickInput).toContainText('No tests were found in this folder');
    await editor.screenshot('no-tests');
    await editor.pick('Type the Test Command');
    await editor.answer('The command that must pass', 'npm run tset');
    await editor.pick(/^\s*Run$/);
    await expect(editor.notification('Missing script').first()).toBeVisible();
    await editor.screenshot('mistyped');
    writeFiles(editor.folder, PROJECT);
    await editor.clearNotifications();
    await editor.command('Donewhen: Continue');
    await expect(editor.quickRow('Test command')).toContainText('npm run tset');
    await editor.page.keyboard.press('Escape');
  });

  await test.step('one confirmation, with an unsaved file saved first', async () => {
    await editor.openFile('sum.js');
    // Enter is not typed, since the editor may carry the comment on to the next line.
    await editor.page.keyboard.insertText('// mine\n');
    steps = [...FIX];
    await editor.command('Donewhen: Run Loop Until Tests Pass');
    await editor.pick('npm run tset');
    await editor.answer('The command that must pass', 'npm test');
    await expect(editor.quickRow('Test command')).toContainText('npm test');
    await expect(editor.quickRow('Agent')).toContainText('claude');
    await editor.screenshot('confirmation');
    await editor.pick('Cost');
    await editor.answer('US dollars', '2');
    await expect(editor.quickRow('Cost')).toContainText('2');
    await editor.page.keyboard.press('Enter');

    await expect(editor.status).toContainText('Done · 1 turn');
    expect(readText(editor.folder, 'sum.js')).toMatch(/\/\/ mine[\s\S]*a \+ b/);
    const [{ costUsd }] = await history();
    expect(costUsd).toBeGreaterThan(0);
    await expect(editor.status).toContainText(`$${costUsd.toFixed(2)}`);
    await editor.screenshot('claude');
  });

  await test.step('the next time it is one command, and a denied command can be allowed', async () => {
    writeFiles(editor.folder, PROJECT);
    const push = 'git push . HEAD:refs/heads/spare';
    steps = [shell(push), say('I was not allowed.')];
    await editor.command('Donewhen: Run Loop Until Tests Pass');
    await expect(editor.status).toContainText('Blocked: permission needed');
    steps = [shell(push), ...FIX];
    await editor.press(editor.notification(push), 'Allow and Continue');
    await expect(editor.dialog).toContainText('4 turns, $2 and 30m');
    await editor.press(editor.dialog, 'Allow and Continue');
    await expect(editor.status).toContainText('Done');
    expect(readText(editor.folder, '.git/refs/heads/spare')).toMatch(/^\w{40}/);
  });

  await test.step('a goal that the passing tests cannot see is confirmed by the checker', async () => {
    await editor.clearNotifications();
    await editor.command('Donewhen: Run Loop Until Tests Pass');
    await editor.press(editor.notification('already passing'), 'Set a Goal');
    steps = [
      edit('sum.js', '  return a + b;', '  return a + (b ?? 0);'),
      create('one.test.js', NEW_TEST),
      say('Done.'),
    ];
    await editor.answer('Goal', 'The sum of one number is NaN.');
    await expect(editor.status).toContainText('Done · 1 turn');
    expect((await editor.donewhen('logs')).stdout).toContain('The goal (only read: one.test.js:1)');
  });

  await test.step('it opens in a terminal, and each stop is a turn', async () => {
    writeFiles(editor.folder, { ...PROJECT, 'one.test.js': null, '.donewhen/tests.yaml': 'done: [npm test]\n' });
    steps = [say('All done.'), ...FIX];
    await editor.command('Donewhen: Run Loop Interactively');
    await expect(editor.status).toContainText('Done · 2 turns');
    await editor.command('View: Toggle Maximized Panel');
    await expect(editor.terminal).toContainText('Donewhen · Done.');
    await editor.screenshot('interactive');
    await editor.command('Terminal: Focus Terminal');
    await editor.page.keyboard.type('/exit');
    await expect(editor.terminal).toContainText('/exit');
    await editor.page.keyboard.press('Enter');
    await expect(editor.terminal).toContainText('read the report');
  });
  model.close();
});

/** A setting that is written to its file takes a moment to arrive. */
async function untilClaudeIsFound(editor) {
  await expect(async () => {
    await editor.command('Donewhen: Show Agents');
    await expect(editor.quickRow('Claude Code')).toBeVisible();
    expect(await editor.quickRow('Claude Code').innerText()).not.toContain('not installed');
  }).toPass();
  await editor.page.keyboard.press('Escape');
}
