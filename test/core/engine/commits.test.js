import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { branchNameFor, commitMessage, inert } from '../../../src/core/engine/end/commit-message.ts';
import { git, readText, scratchFolder, writeFiles } from '../../support/scratch.js';
import { checksOf, scriptedLoop } from '../../support/scripted-loop.js';

const script = (body) => `#!/bin/sh\n${body}\n`;
const write = (text, more) => ({ write: { 'a.txt': text, ...more } });
const loopWith = ({ files, ...loop }) =>
  scriptedLoop({ files: { 'a.txt': 'old\n', ...files }, done: ['grep -qi fixed a.txt'], land: 'commit', ...loop });
const subjects = (folder, ref = 'HEAD') => git(folder, 'log', '--format=%s', ref).split('\n');

describe('hooks', () => {
  const NO_DEBUG = script(
    'if git diff --cached | grep -q "^+.*debug"; then echo "Take out the debug line"; exit 1; fi',
  );

  test('a complaint goes to the maker, and the commit is signed', async () => {
    const { folder, run, maker } = loopWith({ turns: [write('fixed\ndebug\n'), write('fixed\n')] });
    const seen = join(scratchFolder(), 'seen');
    writeFiles(folder, {
      '.git/hooks/pre-commit': NO_DEBUG,
      '.git/hooks/commit-msg': script('echo "Change-Id: I1" >> "$1"'),
      '.git/hooks/post-commit': script(`git rev-parse HEAD > "${seen}"`),
    });
    const key = join(scratchFolder(), 'key');
    execaSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    for (const setting of [
      ['commit.gpgSign', 'true'],
      ['gpg.format', 'ssh'],
      ['user.signingKey', key],
    ])
      git(folder, 'config', ...setting);

    expect((await run()).ending).toMatchObject({ outcome: 'done', turns: 2, landing: { result: 'committed' } });
    expect(maker.prompts()[1]).toMatch(/the pre-commit hook: exits 1\s+Take out the debug line/);
    expect(git(folder, 'cat-file', 'commit', 'HEAD')).toMatch(/gpgsig -----BEGIN SSH SIGNATURE.*Change-Id: I1$/s);
    expect(readFileSync(seen, 'utf8').trim()).toBe(git(folder, 'rev-parse', 'HEAD'));
  });

  test.each([
    ['the hook', { '.hooks/pre-commit': script('exit 0') }],
    ['a script that it calls', { 'lint.sh': script('exit 0') }],
    ['its settings', { 'package.json': '{ "lint-staged": "off" }' }],
  ])('a maker that changes %s still meets the original', async (_, change) => {
    const files = {
      '.hooks/pre-commit': script('grep -q off package.json || ./lint.sh'),
      'lint.sh': NO_DEBUG,
      'package.json': '{ "lint-staged": "on" }',
    };
    const { folder, run } = loopWith({ files, turns: [write('fixed\ndebug\n', change)], caps: { turns: 1 } });
    git(folder, 'config', 'core.hooksPath', '.hooks');
    const result = await run();
    expect([result.ending.reason, subjects(folder)]).toEqual(['turn-cap', ['Start']]);
    expect(checksOf(result).at(-1).conditions.at(-1)).toMatchObject({
      name: 'the pre-commit hook',
      excerpt: 'Take out the debug line',
    });
    for (const [path, text] of Object.entries(change)) expect(readText(folder, path)).toBe(text);
  });

  test.each([
    ['FIXED', 'done', 'FIXED'],
    ['broken', 'stopped', 'old'],
  ])('a rewrite to %s is checked as a new tree', async (text, outcome, committed) => {
    const { folder, run } = loopWith({ turns: [write('fixed\n')], caps: { turns: 1 } });
    writeFiles(folder, { '.git/hooks/pre-commit': script(`echo ${text} > a.txt; git add a.txt`) });
    expect([(await run()).ending.outcome, git(folder, 'show', 'HEAD:a.txt')]).toEqual([outcome, committed]);
  });

  test('a refused message is for the maker to write again, and a branch is not taken for main', async () => {
    const turns = [write('fixed\n'), { say: 'Done.\nCOMMIT: AB-1 Fix the text\nIt was old.' }];
    const { folder, run } = loopWith({ turns, land: 'branch' });
    writeFiles(folder, {
      '.git/hooks/pre-commit': script('test "$(git branch --show-current)" != main'),
      '.git/hooks/commit-msg': script('grep -q ^AB- "$1"'),
    });
    expect((await run('--branch', 'mine')).ending.landing).toMatchObject({ result: 'branched', branch: 'mine' });
    expect(git(folder, 'log', '-1', '--format=%B', 'mine')).toMatch(
      /^AB-1 Fix the text\n\nIt was old.\n\nDonewhen-Run/,
    );
    expect(git(folder, 'status', '--short', '--branch')).toBe('## main');
  });
});

test.each(['commit', 'branch'])('with a locked key, land: %s keeps the work and says why', async (land) => {
  const asked = join(scratchFolder(), 'asked');
  const tools = scratchFolder({ askpass: script(`touch "${asked}"`) });
  const env = { DISPLAY: ':99', SSH_ASKPASS: join(tools, 'askpass') };
  const { folder, run } = loopWith({ turns: [write('fixed\n')], land, env });
  execaSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', 'a passphrase', '-f', join(tools, 'key')]);
  for (const setting of [
    ['commit.gpgSign', 'true'],
    ['gpg.format', 'ssh'],
    ['user.signingKey', join(tools, 'key')],
  ])
    git(folder, 'config', ...setting);
  const { landing } = (await run()).ending;
  expect(landing).toMatchObject({ result: 'kept', summary: expect.stringMatching(/signing failed.*passphrase/) });
  expect(git(folder, 'show', `${landing.branch}:a.txt`)).toBe('fixed');
  expect([subjects(folder), existsSync(asked)]).toEqual([['Start'], false]);
});

describe('a message', () => {
  const messageOf = (goal, subjects = [], loop = {}) =>
    commitMessage({ state: { info: { goal }, turns: [], items: [] }, loop, subjects });

  test('holds no escape or control character', () => {
    expect(messageOf('Fix \x1b[31mthe\x1b[0m\x07 total\x1b\r\n\nIt is\0 wrong.\u202e')).toBe(
      'Fix the total\n\nIt is wrong.',
    );
  });

  test.each([
    [['feat(ui): a', 'fix: b', 'Start'], 'fix: round the total'],
    [['add a', 'drop b'], 'round the total'],
    [['Add a'], 'Round the total'],
  ])('follows the style of %j', (subjects, subject) => {
    expect(messageOf('Round the total.', subjects)).toBe(subject);
  });

  test('has a short subject and a wrapped body', () => {
    const lines = messageOf('word '.repeat(40)).split('\n');
    expect([lines.length, Math.max(...lines.map(({ length }) => length))]).toEqual([5, 72]);
  });

  test('that is published mentions nobody, closes nothing and skips no check', () => {
    expect(inert('Fixes #7, closes a/b#8 and GH-9, cc @ann a@b.c [skip ci], resolves https://x.test/1')).toBe(
      'Fixes issue 7, closes a/b issue 8 and issue 9, cc ann a@b.c (skip ci), resolves the issue at https://x.test/1',
    );
  });
});

test.each([
  ['Don’t round the café’s total!', undefined, 'donewhen/dont-round-the-cafes-total'],
  ['$(rm) ..lock', 12, 'donewhen/12-rm-lock'],
  ['long '.repeat(30), undefined, `donewhen/${Array(9).fill('long').join('-')}`],
  ['…', undefined, 'donewhen/work'],
])('the branch for %j', (title, issue, name) => {
  expect(branchNameFor(title, issue)).toBe(name);
});
