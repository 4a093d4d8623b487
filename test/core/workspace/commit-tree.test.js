import { chmodSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { treeOfCommit } from '../../../src/core/workspace/commit-tree.ts';
import { MAX_FILE_BYTES } from '../../../src/core/workspace/disk.ts';
import { git, scratchRepository, writeFiles } from '../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../support/snapshots.js';

isolateGit();

async function treesOf(root, ref = 'HEAD') {
  const snapshots = await snapshotsOf(root);
  const now = await snapshots.take();
  const base = await treeOfCommit(snapshots, now, git(root, 'rev-parse', ref));
  const changed = (await snapshots.compare(base, now.tree)).map(({ path }) => path).sort();
  return { base, changed, files: await snapshots.files(base) };
}

test('it is the snapshot that was taken at that commit, whatever has been done since', async () => {
  const root = scratchRepository({ same: '1', edited: '1', gone: '1', 'dir/a': '1', file: '1', 'run.sh': '#!sh\n' });
  symlinkSync('same', join(root, 'link'));
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Link');
  const { tree } = await (await snapshotsOf(root, { runId: 'earlier' })).take();

  writeFiles(root, { edited: '2', gone: null, dir: null, file: null, link: null, committed: '2' });
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'More');
  writeFiles(root, { dir: '2', 'file/b': '2', link: '2', 'un tracked\n': '2' });
  chmodSync(join(root, 'run.sh'), 0o644);
  git(root, 'config', 'core.splitIndex', 'true');

  const before = readDisk(join(root, '.git'));
  expect((await treesOf(root, 'HEAD~')).base).toBe(tree);
  expect(readDisk(join(root, '.git'))).toEqual(before);
});

test('line endings and filters are applied, and are no change by themselves', async () => {
  const attributes = '*.txt text eol=crlf\n*.up filter=upper\n';
  const root = scratchRepository({ '.gitattributes': attributes, 'a.up': 'one\n', 'b.up': 'one\n' });
  git(root, 'config', 'filter.upper.smudge', 'tr a-z A-Z');
  git(root, 'config', 'filter.upper.clean', 'tr A-Z a-z');
  git(root, 'config', 'core.safecrlf', 'false');
  writeFiles(root, { 'crlf.txt': 'one\r\n', 'lf.txt': 'one\n', 'edited.txt': 'one\r\n' });
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Text');
  writeFiles(root, { 'edited.txt': 'two\r\n', 'a.up': 'ONE\n', 'b.up': 'TWO\n' });

  const { changed, files } = await treesOf(root);
  expect(changed).toEqual(['b.up', 'edited.txt']);
  expect(files).toMatchObject({ 'edited.txt': 'one\r\n', 'lf.txt': 'one\n', 'b.up': 'ONE\n' });
});

test.each(['--assume-unchanged', '--skip-worktree'])('an edit that %s hides from git is a change', async (flag) => {
  const root = scratchRepository({ 'a.test.js': 'strict' });
  git(root, 'update-index', flag, 'a.test.js');
  writeFiles(root, { 'a.test.js': 'lax' });
  expect((await treesOf(root)).files).toEqual({ 'a.test.js': 'strict' });
});

test('submodules, large files and what a sparse checkout leaves out stay as they are', async () => {
  const root = scratchRepository({ big: 'small then', 'elsewhere/a': '1' });
  const add = (name) =>
    git(root, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', scratchRepository({ a: '1' }), name);
  add('old');
  git(root, 'commit', '-qm', 'Submodule');
  add('new');
  git(root, 'update-index', '--skip-worktree', 'elsewhere/a');
  writeFiles(root, { 'old/a': '2', elsewhere: null });
  truncateSync(join(root, 'big'), MAX_FILE_BYTES + 1);

  const { changed, files } = await treesOf(root);
  expect(changed).toEqual(['.gitmodules']);
  expect(files).toMatchObject({ 'old/a': '2', 'new/a': '1' });
});
