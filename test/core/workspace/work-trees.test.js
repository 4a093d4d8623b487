import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findRoot } from '../../../src/core/workspace/root.ts';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../support/snapshots.js';

isolateGit();

describe('kinds of work tree', () => {
  test('no repository', async () => {
    const root = scratchFolder({ a: '1', '.env': 'secret', 'node_modules/a': '' });
    const before = readDisk(root);
    expect(findRoot(root)).toEqual({ root, isRepository: false });
    expect(await (await snapshotsOf(root)).files()).toEqual({ a: '1' });
    expect(readDisk(root)).toEqual(before);
  });

  test.each(['sha1', 'sha256'])('no commit yet, in %s', async (format) => {
    const root = scratchFolder();
    git(root, 'init', '-q', `--object-format=${format}`);
    const snapshots = await snapshotsOf(root);
    const empty = await snapshots.take();
    writeFiles(root, { 'd/a': '1\n' });
    const { tree } = await snapshots.take();
    git(root, 'add', '-A');
    expect(tree).toBe(git(root, 'write-tree'));
    expect(await snapshots.summarize(empty.tree, tree)).toMatchObject({ count: 1, added: 1 });
  });

  test('a linked worktree, found from a subfolder through a link', async () => {
    const root = join(scratchFolder(), 'linked: one');
    git(scratchRepository({ 'd/a': '1' }), 'worktree', 'add', '-q', '--detach', root);
    const link = join(scratchFolder(), 'link');
    symlinkSync(join(root, 'd'), link);
    expect(findRoot(link)).toEqual({ root, isRepository: true });
    expect(await (await snapshotsOf(root)).files()).toEqual({ 'd/a': '1' });
  });

  test('submodules and nested repositories, with or without a commit', async () => {
    const root = scratchRepository({ 'was-file': '1' });
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', scratchRepository({ a: '1' }), 'sub');
    git(root, 'init', '-q', 'empty');
    const snapshots = await snapshotsOf(root);
    expect(await snapshots.files()).toMatchObject({ 'sub/a': '1' });
    writeFiles(root, { 'sub/a': '2', 'empty/a': '2', 'was-file': null, 'sub/deep/a': '2' });
    git(root, 'init', '-q', 'sub/deep');
    renameSync(scratchRepository({ a: '2' }), join(root, 'was-file'));
    const { '.gitmodules': _, ...files } = await snapshots.files();
    expect(files).toEqual({ 'sub/a': '2', 'sub/deep/a': '2', 'empty/a': '2', 'was-file/a': '2' });
  });

  test("the repository's other worktrees are left out, also one that is added meanwhile", async () => {
    const root = scratchRepository({ a: '1' });
    git(root, 'worktree', 'add', '-q', '--detach', 'trees/one');
    git(scratchRepository({ b: '1' }), 'worktree', 'add', '-q', '--detach', join(root, 'library'));
    const snapshots = await snapshotsOf(root);
    await snapshots.take();
    git(root, 'worktree', 'add', '-q', '--detach', 'trees/two');
    expect(await snapshots.files()).toEqual({ a: '1', 'library/b': '1' });
    expect((await snapshots.take()).ignored).toEqual(['trees/one/', 'trees/two/']);
  });

  test('the store stands alone once the repository is gone', async () => {
    const root = scratchRepository({ a: '1' });
    const snapshots = await snapshotsOf(root);
    const { tree } = await snapshots.take();
    writeFiles(root, { '.git': null, a: null });
    expect(await snapshots.files(tree)).toEqual({ a: '1' });
  });
});
