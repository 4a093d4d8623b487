import { existsSync, readdirSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../../src/core/workspace/disk.ts';
import { createWorktree, removeWorktree } from '../../../src/core/workspace/worktree.ts';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../support/snapshots.js';

isolateGit();

test('a worktree starts from the current files, runs no hook, and leaves no trace', async () => {
  const root = scratchRepository({ '.gitignore': '*.log', edited: '1', staged: '1', deleted: '1' });
  writeFiles(root, {
    edited: '2\r\n',
    staged: '2',
    deleted: null,
    'new/run': '#!/bin/sh',
    'a.log': '',
    'forced.log': '',
  });
  symlinkSync('edited', join(root, 'link'));
  git(root, 'add', '-f', 'staged', 'forced.log');
  writeFiles(root, { '.git/hooks/post-checkout': `#!/bin/sh\ntouch ${root}/hooked` });
  const status = git(root, 'status', '--short');
  const [{ 'a.log': _, ...files }, gitFolder] = [readDisk(root), readDisk(join(root, '.git'))];

  const worktree = await createWorktree({ root, runId: 'run-1' });
  expect(worktree.startsWith(process.env.DONEWHEN_HOME)).toBe(true);
  expect(readDisk(worktree)).toEqual(files);
  expect(git(worktree, 'status', '--short')).toBe(status);
  const snapshots = await snapshotsOf(root, { workTree: worktree });
  const { tree } = await snapshots.take();

  await removeWorktree({ root, worktree });
  await removeWorktree({ root, worktree });
  expect(readDisk(join(root, '.git'))).toEqual(gitFolder);
  expect(existsSync(dirname(worktree))).toBe(false);
  expect(await snapshots.files(tree)).toMatchObject({ edited: '2\r\n', 'forced.log': '' });
});

test('a sparse checkout, a split index and a file that is only meant to be added look the same in it', async () => {
  const root = scratchRepository({ 'in/a': '1', 'out/b': '1' });
  git(root, 'sparse-checkout', 'set', 'in');
  writeFiles(root, { 'in/new': '1' });
  git(root, 'add', '-N', 'in/new');
  git(root, 'update-index', '--split-index');
  const worktree = await createWorktree({ root, runId: 'run-1' });
  expect([readDisk(worktree), git(worktree, 'status', '--short')]).toEqual([readDisk(root), ' A in/new']);
});

test('it has the edits that are newer than the last snapshot, byte for byte, and files too large for one', async () => {
  const root = scratchRepository({ '.gitattributes': '* ident', a: '1', gone: '1', same: '$Id$\n' });
  await (await snapshotsOf(root)).take();
  writeFiles(root, { a: '2', gone: null, 'data/large': '' });
  truncateSync(join(root, 'data/large'), MAX_FILE_BYTES + 1);
  const worktree = await createWorktree({ root, runId: 'run-2' });
  expect(statSync(join(worktree, 'data/large')).size).toBe(MAX_FILE_BYTES + 1);
  writeFiles(worktree, { a: '3' });
  const { '.gitattributes': _, ...files } = await (await snapshotsOf(root, { workTree: worktree })).files();
  expect([files, await (await snapshotsOf(root)).files()]).toMatchObject([{ a: '3', same: '$Id$\n' }, { a: '2' }]);
  expect(files).not.toHaveProperty('gone');
});

test('several work at once, each on its own files', async () => {
  const root = scratchRepository({ a: 'root' });
  const runs = ['1', '2', '3', '4', '5'].map(async (runId) => {
    const worktree = await createWorktree({ root, runId });
    const snapshots = await snapshotsOf(root, { workTree: worktree, runId });
    await snapshots.take();
    writeFiles(worktree, { a: runId });
    expect(await snapshots.files()).toEqual({ a: runId });
    await removeWorktree({ root, worktree });
    return worktree;
  });
  const [worktree] = await Promise.all(runs);
  expect(readdirSync(dirname(dirname(worktree)))).toEqual([]);
  expect(git(root, 'worktree', 'list').split('\n')).toHaveLength(1);
});

test("a folder that is no repository is refused, and so is removing a worktree of the person's", async () => {
  await expect(createWorktree({ root: scratchFolder(), runId: '1' })).rejects.toMatchObject({ code: 'no-repository' });
  const root = scratchRepository({ a: '1' });
  await expect(removeWorktree({ root, worktree: root })).rejects.toThrow('not a worktree');
  expect(readDisk(root)).toEqual({ a: '1' });
});
