import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { isolateGit } from '../../../support/snapshots.js';
import { copyOf } from './copying.js';

isolateGit();

const QUESTIONS = ['status --short --branch', 'diff HEAD', 'diff --cached', 'log --all --oneline', 'describe --always'];
const answers = (folder, questions = QUESTIONS) => questions.map((line) => git(folder, ...line.split(' ')));

const KINDS = {
  'a plain repository': (root) => root,
  'a detached HEAD': (root) => git(root, 'checkout', '-q', '--detach') || root,
  'a split index': (root) => git(root, 'update-index', '--split-index') || root,
  'a sparse checkout': (root) => git(root, 'sparse-checkout', 'set', 'other') || root,
  'a linked worktree': (root) => made((folder) => git(root, 'worktree', 'add', '-q', '-b', 'side', folder)),
  'a shallow clone': (root) =>
    made((folder) => {
      git(root, 'clone', '-q', '--depth=1', `file://${root}`, folder);
      git(folder, 'branch', '--unset-upstream');
    }),
};

function made(make) {
  const folder = join(scratchFolder(), 'project');
  make(folder);
  return folder;
}

test.each(Object.keys(KINDS))('git answers as it does in %s', async (kind) => {
  const first = scratchRepository({ a: 'a', 'folder/b': 'b' });
  git(first, 'tag', '-am', 'One', 'v1');
  git(first, 'commit', '--allow-empty', '-qm', 'Second');
  const root = KINDS[kind](first);
  writeFiles(root, { a: 'edited', staged: 's', untracked: 'u' });
  git(root, 'add', 'staged');
  const copy = await copyOf(root);
  await copy.update();
  expect(answers(copy.path)).toEqual(answers(root));

  git(copy.path, 'commit', '-qam', 'Left behind');
  await copy.update();
  expect(answers(copy.path)).toEqual(answers(root));
});

test.each(['sha1', 'sha256'])('before the first commit, with %s', async (format) => {
  const root = scratchFolder({ a: 'a' });
  git(root, 'init', '-q', '-b', 'trunk', `--object-format=${format}`);
  git(root, 'add', 'a');
  const copy = await copyOf(root);
  await copy.update();
  expect(answers(copy.path, ['status', 'diff --cached'])).toEqual(answers(root, ['status', 'diff --cached']));
});

test('a submodule gets a repository of its own too', async () => {
  const root = scratchRepository({ a: 'a' });
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', scratchRepository({ b: 'b' }), 'lib');
  git(root, 'commit', '-qm', 'Add lib');
  const copy = await copyOf(root);
  await copy.update({ 'lib/b': 'edited' });
  expect(git(copy.path, 'status', '--short')).toBe(' m lib');
  git(join(copy.path, 'lib'), 'commit', '-qam', 'Work');
  expect(git(root, 'status', '--short')).toBe('');
});

test('has harmless settings, and no hook or remote', async () => {
  const root = scratchRepository({ a: 'a' });
  git(root, 'remote', 'add', 'origin', scratchRepository());
  git(root, 'config', 'user.name', 'A "B" \\ #C');
  git(root, 'config', 'core.worktree', root);
  writeFiles(root, { '.git/hooks/post-commit': '#!/bin/sh\ntouch hooked' });
  const copy = await copyOf(root);
  await copy.update();
  git(copy.path, 'commit', '--allow-empty', '-qm', 'Work');
  expect(answers(copy.path, ['config user.name', 'remote', 'rev-parse --show-toplevel'])).toEqual([
    'A "B" \\ #C',
    '',
    copy.path,
  ]);
  expect(existsSync(join(copy.path, 'hooked'))).toBe(false);
});
