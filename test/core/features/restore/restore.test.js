import { chmodSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyRestore, planRestore } from '../../../../src/core/features/restore/restore.ts';
import { DEFAULT_CAPS } from '../../../../src/core/model/caps.ts';
import { openJournal } from '../../../../src/core/store/journal.ts';
import { acquireLock } from '../../../../src/core/store/lock.ts';
import { runFolder } from '../../../../src/core/store/paths.ts';
import { MAX_FILE_BYTES } from '../../../../src/core/workspace/disk.ts';
import { git, readText, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../../support/snapshots.js';

isolateGit();

/** Journals a run with one turn for each of `turns`: files to write, or a function that edits. */
async function recordRun(root, turns, { theirs = [], worktree = null, originals = {} } = {}) {
  const snapshots = await snapshotsOf(root);
  const journal = openJournal(runFolder(root, 'run-1'));
  journal.append({ type: 'run.started', runId: 'run-1', root, folder: root, worktree, caps: DEFAULT_CAPS, items: [] });
  const start = (await snapshots.take()).tree;
  const inherited = await snapshots.writesFor(originals);
  const origin = await snapshots.overlay(start, new Map(inherited.map(({ path, next }) => [path, next])));
  journal.append({ type: 'work.started', start, origin, inherited: Object.keys(originals) });
  for (const [index, edit] of turns.entries()) {
    journal.append({ type: 'turn.started', turn: index + 1, snapshot: (await snapshots.take()).tree });
    if (typeof edit === 'function') edit();
    else writeFiles(root, edit);
    journal.append({ type: 'turn.ended', turn: index + 1, snapshot: (await snapshots.take()).tree });
  }
  for (const path of theirs) journal.append({ type: 'file.saved', path });
  journal.append({ type: 'run.ended', runId: 'run-1', outcome: 'stopped', reason: 'turn-cap' });
  journal.close();
}

async function restore(root, target, options) {
  const plan = await planRestore(root, 'run-1', target, options);
  return { ...plan, ...(await applyRestore(plan)) };
}

test('a restore is previewed, byte-exact and undoable, and leaves .git alone', async () => {
  const root = scratchRepository({
    text: 'a\r\n',
    gone: '#!/bin/sh',
    becomes: 'file',
  });
  git(root, 'init', '-q', 'nested');
  writeFiles(root, { '.gitattributes': '* text=auto', 'nested/a': '1', untracked: Buffer.of(0, 255) });
  const [start, gitFolder] = [readDisk(root), readDisk(join(root, '.git'))];
  await recordRun(root, [
    { text: 'b\n', gone: null, becomes: null, 'becomes/folder': '', 'nested/a': '2', untracked: '' },
    () => symlinkSync('text', join(root, 'link')),
  ]);
  writeFiles(root, { later: 'by the person' });
  chmodSync(join(root, 'becomes/folder'), 0o600);
  const end = readDisk(root);

  const plan = await planRestore(root, 'run-1', 0);
  expect(plan.changes.map(({ action, path }) => `${action} ${path}`)).toEqual([
    'create becomes',
    'delete becomes/folder',
    'create gone',

    'delete link',
    'overwrite nested/a',
    'overwrite text',
    'overwrite untracked',
  ]);
  expect(readDisk(root)).toEqual(end);
  await applyRestore(plan);
  expect(readDisk(root)).toEqual({ ...start, later: 'by the person' });
  expect((await restore(root, 0)).changes).toEqual([]);
  await restore(root, 'undo');
  expect(readDisk(root)).toEqual(end);
  expect(statSync(join(root, 'becomes/folder')).mode & 0o777).toBe(0o600);
  expect((await restore(root, 1)).written).toEqual(['link']);
  expect(readDisk(join(root, '.git'))).toEqual(gitFolder);
});

test('a file that is ignored now, or was then, is never touched', async () => {
  const root = scratchRepository({ '.gitignore': '.env\n*.log\n' });
  writeFiles(root, { '.env': 'secret', local: 'old' });
  await recordRun(root, [{ 'a.log': 'log' }, { '.gitignore': 'local', local: 'new' }]);
  expect((await restore(root, 1)).left).toEqual([
    { path: 'a.log', why: 'ignored' },
    { path: 'local', why: 'ignored' },
  ]);
  expect(readDisk(root)).toEqual({ '.gitignore': '.env\n*.log\n', '.env': 'secret', 'a.log': 'log', local: 'new' });
});

test('nor is a file that is too large now, or was then', async () => {
  const root = scratchRepository({ grows: '1', shrinks: '1' });
  truncateSync(join(root, 'shrinks'), MAX_FILE_BYTES + 1);
  await recordRun(root, [{ shrinks: 'small' }, () => truncateSync(join(root, 'grows'), MAX_FILE_BYTES + 1)]);
  expect(await restore(root, 0)).toMatchObject({ written: [], left: [{ why: 'too-large' }, { why: 'too-large' }] });
});

test("the person's files are left out unless asked for", async () => {
  const root = scratchRepository({ a: '1', b: '1' });
  await recordRun(root, [{ a: '2', b: '2' }], { theirs: ['b'] });
  expect(await restore(root, 0)).toMatchObject({ written: ['a'], left: [{ path: 'b', why: 'theirs' }] });
  expect((await restore(root, 0, { includeTheirs: true })).written).toEqual(['b']);
});

test('an edit after the preview, or after the restore, is not overwritten', async () => {
  const root = scratchRepository({ a: '1', b: '1' });
  await recordRun(root, [{ a: '2', b: '2' }]);
  const plan = await planRestore(root, 'run-1', 0);
  writeFiles(root, { a: 'after the preview' });
  expect(await applyRestore(plan)).toEqual({ written: ['b'], skipped: [{ path: 'a', why: 'changed' }] });
  writeFiles(root, { b: 'after the restore' });
  expect((await restore(root, 'undo')).written).toEqual([]);
  expect(readDisk(root)).toEqual({ a: 'after the preview', b: 'after the restore' });
});

test('the originals come back alone', async () => {
  const root = scratchRepository({ 'test/a': 'weakened earlier', source: '1' });
  await recordRun(root, [{ source: '2', 'test/new': '' }], { originals: { 'test/a': 'original' } });
  expect((await restore(root, 'origin', { paths: ['test'] })).written).toEqual(['test/new', 'test/a']);
  expect([readText(root, 'test/a'), readText(root, 'source')]).toEqual(['original', '2']);
});

test('refusals name their cause', async () => {
  const [root, other] = [scratchRepository(), scratchRepository()];
  await recordRun(root, [{}]);
  await recordRun(other, [], { worktree: '/somewhere' });
  await expect(restore(root, 2)).rejects.toThrow('no turn 2. Its turns are 0 (the start) to 1.');
  await expect(restore(root, 'undo')).rejects.toThrow('nothing to undo');
  await expect(restore(other, 0)).rejects.toThrow('worked in a worktree');
  acquireLock(root, root, 'run-2');
  await expect(restore(root, 0)).rejects.toMatchObject({ code: 'locked' });
});
