import { expect, test } from 'vitest';
import { chooseBase } from '../../../src/core/workspace/base-commit.ts';
import { git, scratchFolder, scratchRepository } from '../../support/scratch.js';
import { isolateGit } from '../../support/snapshots.js';

isolateGit();

function commit(root, message) {
  git(root, 'commit', '-q', '--allow-empty', '-m', message);
  return git(root, 'rev-parse', 'HEAD');
}

function cloneOf(origin, ...flags) {
  const clone = scratchFolder();
  git(clone, 'clone', '-q', ...flags, `file://${origin}`, '.');
  return clone;
}

test('it is HEAD on the default branch, and elsewhere the commit at which the work left that branch', async () => {
  const root = scratchRepository();
  const fork = commit(root, 'Fork');
  git(root, 'branch', 'work');
  const later = commit(root, 'Later');
  expect(await chooseBase(root)).toEqual({ ref: 'HEAD', commit: later });
  git(root, 'switch', '-q', 'work');
  commit(root, 'Work');
  expect(await chooseBase(root)).toEqual({ ref: 'main', commit: fork });
  git(root, 'switch', '-q', '--detach');
  expect(await chooseBase(root)).toEqual({ ref: 'main', commit: fork });
  expect(await chooseBase(root, 'main')).toEqual({ ref: 'main', commit: later });
});

test("the remote names the default branch, and a stale local one does not make others' commits the branch's", async () => {
  const origin = scratchRepository();
  git(origin, 'switch', '-qc', 'develop');
  const clone = cloneOf(origin);
  const theirs = commit(origin, 'Theirs');
  git(clone, 'fetch', '-q');
  git(clone, 'switch', '-qc', 'work', 'origin/develop');
  commit(clone, 'Work');
  expect(await chooseBase(clone)).toEqual({ ref: 'develop', commit: theirs });
});

test('the only branch is the default one, but among several that it does not know it will not guess', async () => {
  const root = scratchRepository();
  git(root, 'branch', '-m', 'trunk');
  expect(await chooseBase(root)).toMatchObject({ ref: 'HEAD' });
  git(root, 'switch', '-qc', 'work');
  await expect(chooseBase(root)).rejects.toThrow(/No default branch.*--base/);
});

test('a shallow clone without the merge base is refused', async () => {
  const origin = scratchRepository();
  git(origin, 'switch', '-qc', 'work');
  commit(origin, 'Work');
  git(origin, 'switch', '-q', 'main');
  await expect(chooseBase(cloneOf(origin, '--depth=1', '--branch=work'))).rejects.toThrow(/--base/);
  await expect(chooseBase(cloneOf(origin, '--depth=1', '--branch=work', '--no-single-branch'))).rejects.toThrow(
    /--unshallow/,
  );
});

test.each(['nowhere', '--all', '', 'HEAD^{tree}', 'HEAD..main', '^HEAD'])('the base "%s" is refused', async (ref) => {
  await expect(chooseBase(scratchRepository(), ref)).rejects.toMatchObject({ code: 'no-base' });
});

test('a folder with no repository, or with no commit, is refused', async () => {
  const root = scratchFolder();
  await expect(chooseBase(root)).rejects.toMatchObject({ code: 'no-repository' });
  git(root, 'init', '-q');
  await expect(chooseBase(root)).rejects.toThrow('no commit yet');
});
