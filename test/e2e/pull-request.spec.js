import { delimiter } from 'node:path';
import { expect, test } from '@playwright/test';
import { findProgram } from '../../src/core/process/shell.ts';
import { putOnGitHub } from '../support/github/remote.js';
import { git, scratchFolder, scratchRepository } from '../support/scratch.js';
import { safePath } from '../support/search-path.js';
import { Editor } from './support/editor.js';
import { endings, FIX, loopFile, PROJECT } from './support/projects.js';
import { startServer } from './support/server.js';

test('an issue becomes a merged pull request, through a red check and a reload', async () => {
  test.setTimeout(300_000);
  const maker = `${FIX}; echo "$DONEWHEN_TURN" > turn.txt`;
  const folder = scratchRepository({ ...PROJECT, ...loopFile('mend', maker, { caps: { ci: '4m' } }) });
  const { hub, remote } = await putOnGitHub(folder);
  hub.issues.push({ number: 12, title: 'The sum is wrong', body: 'It subtracts.', user: { id: 1 } });
  let conclusion;
  const isFirstPush = (sha, pull) => pull && git(remote, 'show', `${sha}:turn.txt`) === '1';
  hub.checks = (sha, pull) => [{ name: 'windows', conclusion: isFirstPush(sha, pull) ? conclusion : 'success' }];

  // Only gh gets the stand-in as its proxy. The editor would use it too.
  const variables = Object.entries(hub.env).map(([name, value]) => `${name}=${value}`);
  const tools = scratchFolder({
    gh: `#!/bin/sh\n${variables.join(' ')} exec '${findProgram('gh', process.env)}' "$@"`,
  });
  // The editor takes its PATH from a login shell.
  const HOME = scratchFolder({ '.profile': `export PATH='${tools}${delimiter}${safePath()}'` });
  const server = await startServer({ lean: true, variables: { HOME } });
  const editor = await Editor.open(server, folder);
  try {
    await editor.command('Donewhen: Run Loop on an Issue');
    await expect(editor.quickRow('The sum is wrong').or(editor.page.locator('.notification-toast'))).toContainText(
      'The sum is wrong',
    );
    await editor.pick('The sum is wrong');
    await editor.pick('mend');
    await editor.pick('and merge it');
    await expect(editor.status).toContainText('PR 100: 1 running', { timeout: 120_000 });
    await editor.reload();
    await expect(editor.status).toContainText('PR 100: 1 running');

    conclusion = 'failure';
    await expect(editor.status).toContainText(/Done · 2 turns.*PR 100 merged/, { timeout: 120_000 });
    await editor.status.click();
    await expect(editor.webview.getByRole('region', { name: 'Pull request 100' })).toContainText('windows passed');
    await editor.showSideBar();
    const run = editor.page.getByRole('tree', { name: 'History' }).getByRole('treeitem').first();
    if ((await run.getAttribute('aria-expanded')) === 'false') await run.locator('.monaco-tl-twistie').click();
    await expect(editor.row('Pull request 100')).toContainText('merged, 1 passed');
    await editor.screenshot('pull-request');
    expect([await endings(editor), git(remote, 'show', 'main:turn.txt'), hub.faults]).toEqual([
      ['done: passed'],
      '2',
      [],
    ]);
  } finally {
    await editor.close();
    await server.stop();
    hub.close();
  }
});
