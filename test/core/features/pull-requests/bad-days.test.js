import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../../../src/core/process/shell.ts';
import { git, readText, scratchFolder, writeFiles } from '../../../support/scratch.js';
import { failingLog, fix, GREEN, jobLog, onGitHub } from './project.js';

const once = (pattern, act) => {
  let isSpent = false;
  return (request) => {
    if (isSpent || !pattern.test(request)) return undefined;
    isSpent = true;
    return act();
  };
};

async function withoutGh({ donewhen }) {
  const folder = scratchFolder();
  for (const name of ['git', 'sh', 'grep']) symlinkSync(findProgram(name, process.env), join(folder, name));
  donewhen.env.PATH = folder;
}

test.for([
  ['no gh', withoutGh, 'not on the PATH'],
  ['no login', ({ donewhen }) => delete donewhen.env.GH_TOKEN, 'gh auth login'],
  ['a login that has expired', ({ donewhen }) => Object.assign(donewhen.env, { GH_TOKEN: 'old' }), 'gh auth login'],
  ['no remote', ({ folder }) => git(folder, 'remote', 'remove', 'origin'), 'git remote add origin'],
  ['no push rights', ({ hub }) => Object.assign(hub.repository.permissions, { push: false }), 'may not push'],
  ['a branch that is taken', ({ remote }) => git(remote, 'branch', 'work'), 'There is a branch work already'],
  ['the default branch', () => {}, 'never pushes to main', ['--branch', 'main']],
  ['no such issue', () => {}, 'has no issue 7', ['--issue', 'http://github.localhost/acme/shop/issues/7']],
])('%s is refused before anything is spent', async ([, spoil, message, flags = []], context) => {
  const project = await onGitHub(context);
  await spoil(project);
  const { exitCode, stdout } = await project.run(...flags);
  expect([exitCode, stdout, project.maker.prompts()]).toEqual([2, expect.stringContaining(message), []]);
});

const HOUR_AHEAD = () => ({ 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': Math.round(Date.now() / 1000) + 3600 });

test.for([
  [
    'a rejected push',
    ({ remote }) => writeFiles(remote, { 'hooks/pre-receive': '#!/bin/sh\necho "No pushes today"; exit 1' }),
    'No pushes today',
  ],
  [
    'a base that has moved and conflicts',
    ({ hub }) => ({ after: once(/^POST pulls/, () => void Object.assign(hub.pulls[0], { mergeable: false })) }),
    'conflicts with main',
  ],
  [
    'a closed pull request',
    ({ hub }) => ({ after: once(/^POST pulls/, () => void Object.assign(hub.pulls[0], { state: 'closed' })) }),
    'closed without being merged',
  ],
  [
    'a login that expires during the run',
    () => ({ before: (request) => (/pulls/.test(request) ? [401, { message: 'Bad credentials' }] : undefined) }),
    'gh auth login',
  ],
  ['checks that never start', () => ({ checks: () => [] }), 'no check has started'],
  ['checks that never end', () => ({ checks: () => [{ name: 'slow' }] }), 'have not ended: slow'],
  [
    'a workflow that waits for approval',
    () => ({ workflows: () => [{ name: 'ci', status: 'completed', conclusion: 'action_required' }] }),
    'wait for approval: ci',
  ],
  [
    'a rate limit that lasts',
    () => ({
      before: (request) =>
        /check-runs/.test(request) ? [403, { message: 'API rate limit exceeded' }, HOUR_AHEAD()] : undefined,
    }),
    'rate limit was reached',
  ],
  [
    'a server that stays down',
    () => ({ before: (request) => (/pulls/.test(request) ? [503, { message: 'Unavailable' }] : undefined) }),
    'answered 503',
  ],
])('%s ends the run, with the work on a local branch', async ([, spoil, detail], context) => {
  const files = { '.github/workflows/ci.yml': 'on: [pull_request]\n' };
  const project = await onGitHub(context, { files, merge: true, caps: { ci: '1s' } });
  Object.assign(project.hub, spoil(project));
  const { ending } = await project.run();
  expect(ending).toMatchObject({
    outcome: 'stopped',
    reason: 'pull-request',
    detail: expect.stringContaining(detail),
    turns: 1,
  });
  expect([git(project.folder, 'show', `${ending.landing.branch}:a.txt`), project.onRemote('main:a.txt')]).toEqual([
    'fixed',
    'old',
  ]);
  expect(project.hub.pulls.length).toBeLessThan(2);
});

test('a passing rate limit, and errors after requests that had their effect, make no second pull request', async (context) => {
  const { hub, run, onRemote } = await onGitHub(context, { merge: true, caps: { ci: '3m' } });
  const lost = [/^POST pulls/, /merge$/].map((pattern) => once(pattern, () => [502, { message: 'Bad Gateway' }]));
  hub.before = once(/check-runs/, () => [429, { message: 'Slow down' }, { 'retry-after': 1 }]);
  hub.after = (request) => lost[0](request) ?? lost[1](request);
  expect((await run()).ending.landing.summary).toContain('is merged');
  expect([hub.pulls.length, onRemote('main:a.txt')]).toEqual([1, 'fixed']);
});

test("somebody else's push is never overwritten, and continue goes on from it", async (context) => {
  const { remote, hub, run, resume, pushAsOther, onRemote } = await onGitHub(context, {
    turns: [fix(), fix('fixed well\n')],
  });
  hub.checks = (sha, pull) =>
    pull && onRemote(`${sha}:a.txt`) === 'fixed' ? [{ name: 'test', conclusion: 'failure' }] : GREEN;
  hub.before = once(/logs$/, () => pushAsOther('work', { theirs: '1' }));
  expect((await run()).ending).toMatchObject({
    reason: 'pull-request',
    detail: expect.stringContaining('Someone else has pushed'),
  });
  const theirs = git(remote, 'rev-parse', 'work');

  expect((await resume()).ending).toMatchObject({ outcome: 'done', turns: 0 });
  expect([git(remote, 'rev-parse', 'work~'), onRemote('work:a.txt'), onRemote('work:theirs')]).toEqual([
    theirs,
    'fixed well',
    '1',
  ]);
  expect(hub.pulls).toHaveLength(1);
});

test("a new failure in a check that was red on the base is the maker's, who gets one idle turn", async (context) => {
  const { hub, maker, run } = await onGitHub(context);
  hub.checks = (_, pull) => [
    { name: 'test', conclusion: 'failure', log: jobLog(failingLog('old', ...(pull ? ['new'] : []))) },
  ];
  expect((await run()).ending).toMatchObject({
    reason: 'pull-request',
    turns: 2,
    detail: expect.stringContaining('changed nothing'),
  });
  expect([maker.prompts()[1], hub.pulls[0].draft]).toEqual([expect.stringContaining('- new'), true]);
});

test('a secret that the maker wrote into the source goes back to it, and is in no commit', async (context) => {
  const [token, password, published] = ['a-token-of-the-person', 'pw7', 'a-key-for-the-examples'];
  const leak = { 'client.js': `'${token}'\n`, 'db.js': `'mysql://shop:${password}@db'\n` };
  const { folder, remote, maker, run, onRemote } = await onGitHub(context, {
    files: { '.gitignore': '.env\n', 'example.md': published },
    turns: [
      fix('fixed\n', leak),
      fix('fixed\n', { 'client.js': published, 'db.js': 'postgres://postgres:postgres@db' }),
    ],
    env: { SHOP_TOKEN: token, EXAMPLE_KEY: published, TEST_URL: 'postgres://postgres:postgres@db' },
  });
  writeFiles(folder, { '.env': `DATABASE_URL=mysql://shop:${password}@db\n` });
  expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 2 });
  expect(maker.prompts()[1]).toMatch(
    /client\.js\s+It holds the value of SHOP_TOKEN.*db\.js\s+It holds the value of DATABASE_URL/s,
  );
  expect(git(remote, 'log', '--all', '--patch')).not.toMatch(new RegExp(`${token}|${password}@`));
  expect(onRemote('work:client.js')).toBe(published);
});

test('a pull request that was closed is not opened anew by continue, and goes on once it is reopened', async (context) => {
  const { hub, run, resume, donewhen } = await onGitHub(context);
  hub.after = once(/^POST pulls/, () => void Object.assign(hub.pulls[0], { state: 'closed' }));
  await run();
  expect(await donewhen('continue')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Reopen it') });
  hub.pulls[0].state = 'open';
  expect((await resume()).ending).toMatchObject({ outcome: 'done', turns: 0 });
  expect(hub.pulls).toMatchObject([{ draft: false }]);
});

test('a cancel ends the wait for checks, which used no working time', async (context) => {
  const { hub, run, donewhen } = await onGitHub(context, { caps: { ci: '1h' } });
  hub.checks = () => [{ name: 'slow' }];
  hub.after = once(/check-runs$/, () => void donewhen('cancel'));
  const { ending } = await run();
  expect(ending).toMatchObject({
    reason: 'cancelled',
    landing: { branch: 'work', summary: expect.stringContaining('is a draft') },
  });
  const [{ runFolder }] = JSON.parse((await donewhen('history', '--json')).stdout);
  const events = readText(runFolder, 'journal.jsonl').trim().split('\n').map(JSON.parse);
  const timeOf = (type) => Date.parse(events.find((event) => event.type === type).at);
  const waitedMs = timeOf('wait.ended') - timeOf('wait.started');
  expect(ending.workMs + waitedMs).toBeLessThanOrEqual(timeOf('run.ended') - timeOf('run.started'));
});
