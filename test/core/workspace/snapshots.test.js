import { chmodSync, mkdirSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { MAX_FILE_BYTES } from '../../../src/core/workspace/disk.ts';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../support/snapshots.js';

isolateGit();

const many = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`many/${n}.txt`, text]));

describe('no edit is missed', () => {
  test('rapid edits of one size, with the mtime put back', async () => {
    const root = scratchRepository({ 'a.txt': '00' });
    const file = join(root, 'a.txt');
    utimesSync(file, 1000, 1000);
    const snapshots = await snapshotsOf(root);
    await snapshots.take();
    for (let edit = 10; edit < 30; edit++) {
      writeFileSync(file, String(edit));
      utimesSync(file, 1000, 1000);
      expect(await snapshots.files()).toEqual({ 'a.txt': String(edit) });
    }
  });

  test("whatever the user's index and settings say", async () => {
    const root = scratchRepository({ a: '1', b: '1' });
    git(root, 'update-index', '--assume-unchanged', 'a');
    git(root, 'update-index', '--skip-worktree', 'b');
    git(root, 'config', 'core.ignoreStat', 'true');
    git(root, 'config', 'status.showUntrackedFiles', 'no');
    const snapshots = await snapshotsOf(root);
    await snapshots.take();
    writeFiles(root, { a: '2', b: '2', c: '2', '.git/info/exclude': 'c' });
    expect(await snapshots.files()).toEqual({ a: '2', b: '2', c: '2' });
  });

  test('when started from a git hook of another repository', async () => {
    const [root, other] = [scratchRepository({ a: '1' }), scratchRepository({ b: '1' })];
    const before = readDisk(join(other, '.git'));
    vi.stubEnv('GIT_DIR', join(other, '.git'));
    vi.stubEnv('GIT_INDEX_FILE', join(other, '.git/index'));
    vi.stubEnv('GIT_OBJECT_DIRECTORY', join(other, '.git/objects'));
    vi.stubEnv('GIT_WORK_TREE', other);
    expect(await (await snapshotsOf(root)).files()).toEqual({ a: '1' });
    expect(readDisk(join(other, '.git'))).toEqual(before);
  });

  test('in a repository that someone else owns', async () => {
    const root = scratchRepository({ forced: '1' });
    writeFiles(root, { '.gitignore': 'forced' });
    const real = git(root, '--exec-path');
    const bin = scratchFolder({ git: `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "${real}/git" "$@"\n` });
    vi.stubEnv('PATH', bin);
    expect(await (await snapshotsOf(root)).files()).toHaveProperty('forced');
  });

  test('any sequence of edits, few or many, gives the tree that git itself would write', async () => {
    const name = fc.constantFrom('a', 'a.b', 'a-', 'é', 'b c');
    const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
    const edit = fc.tuple(path, fc.constantFrom('x', 'y', '', 'delete', 'link', 'executable', 'many'));
    const root = scratchRepository({ a: 'x' });
    const snapshots = await snapshotsOf(root);
    let round = 0;
    const agrees = fc.property(fc.array(edit, { maxLength: 4 }), async (edits) => {
      for (const [path, what] of edits) applyEdit(root, path, what, round++);
      const { tree } = await snapshots.take();
      git(root, 'read-tree', '--empty');
      git(root, 'add', '-A');
      expect(tree).toBe(git(root, 'write-tree'));
    });
    await fc.assert(agrees, { seed: 7, numRuns: 60, endOnFailure: true });
  });
});

function applyEdit(root, path, what, round) {
  if (what === 'many') return writeFiles(root, many(60, String(round)));
  let file = root;
  for (const name of path.split('/')) {
    if (readDisk(root)[file.slice(root.length + 1)]) rmSync(file);
    mkdirSync(file, { recursive: true });
    file = join(file, name);
  }
  rmSync(file, { recursive: true, force: true });
  if (what === 'link') symlinkSync('..', file);
  else if (what !== 'delete') writeFileSync(file, `${what}.`, { mode: what === 'executable' ? 0o755 : 0o644 });
}

test('two holders of one work tree each see what the other has recorded', async () => {
  const root = scratchRepository({ a: '1' });
  const [first, second] = [await snapshotsOf(root), await snapshotsOf(root, { runId: null })];
  await first.take();
  writeFiles(root, { a: '22' });
  await second.take();
  expect(await first.files()).toEqual({ a: '22' });
});

test("the user's .git stays byte for byte, and no hook or filter runs", async () => {
  const root = scratchRepository({ '.gitattributes': '* text eol=lf ident filter=f', a: 'one\n' });
  const trace = join(scratchFolder(), 'ran');
  for (const hook of ['post-index-change', 'reference-transaction']) {
    writeFiles(root, { [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${trace}` });
  }
  git(root, 'config', 'filter.f.clean', `touch ${trace}`);
  git(root, 'config', 'core.fsmonitor', `touch ${trace}`);
  const before = readDisk(join(root, '.git'));
  const snapshots = await snapshotsOf(root);
  await snapshots.take();
  writeFiles(root, { a: '$Id: x $\r\n', ...many(60, 'x\r\n') });
  expect(await snapshots.files()).toMatchObject({ a: '$Id: x $\r\n', 'many/1.txt': 'x\r\n' });
  expect(readDisk(join(root, '.git'))).toEqual(before);
  expect(statSync(trace, { throwIfNoEntry: false })).toBeUndefined();
});

describe('ignored files', () => {
  test('stay out when the maker empties .gitignore, also in later runs until the person commits', async () => {
    const root = scratchRepository({ '.gitignore': '.env\ndist/', '.env': 'secret', 'dist/a': 'built' });
    const snapshots = await snapshotsOf(root);
    expect((await snapshots.take()).ignored).toEqual(['.env', 'dist/']);
    writeFiles(root, { '.gitignore': '!.env', 'dist/b': 'built' });
    expect(await snapshots.files()).toEqual({ '.gitignore': '!.env' });
    expect((await snapshots.take()).ignored).toEqual(['.env', 'dist/']);
    for (const runId of ['run-1', 'run-2', 'run-3']) {
      expect(await (await snapshotsOf(root, { runId })).files()).toEqual({ '.gitignore': '!.env' });
    }
    git(root, 'commit', '-qam', 'Ignore nothing');
    expect(await (await snapshotsOf(root, { runId: 'run-4' })).files()).toHaveProperty(['dist/b']);
  });

  test('a followed file stays followed within its run, and is dropped by the next', async () => {
    const root = scratchRepository({ tracked: '1' });
    writeFiles(root, { old: '1' });
    const snapshots = await snapshotsOf(root);
    await snapshots.take();
    writeFiles(root, { 'new/file': '1' });
    await snapshots.take();
    writeFiles(root, { '.gitignore': '*', tracked: '2', old: '2', 'new/file': '2', 'new/hidden': '2' });
    const followed = { tracked: '2', old: '2', 'new/file': '2' };
    expect(await snapshots.files()).toEqual(followed);
    expect((await snapshots.take()).ignored).toEqual(['.gitignore', 'new/hidden']);
    expect(await (await snapshotsOf(root)).files()).toEqual(followed);
    expect(await (await snapshotsOf(root, { runId: 'run-2' })).files()).toEqual({ tracked: '2' });
  });

  test("follow the user's own exclude files", async () => {
    const root = scratchRepository();
    writeFiles(process.env.XDG_CONFIG_HOME, { 'git/ignore': '\ufeff*.swp\r\n' });
    writeFiles(root, { '.git/info/exclude': 'mine', mine: '', 'a.swp': '', a: '' });
    expect(await (await snapshotsOf(root)).files()).toEqual({ a: '' });
  });

  test("tools' caches and our own state are left out, unless tracked", async () => {
    const root = scratchRepository({ 'fixture/node_modules/a': '', '.venv/kept': '' });
    vi.stubEnv('DONEWHEN_HOME', join(root, 'my [state]'));
    const generated = [
      'node_modules/x/a',
      'p/__pycache__/a',
      '.venv/a',
      'target/CACHEDIR.TAG',
      'target/a',
      'e/pyvenv.cfg',
    ];
    writeFiles(root, Object.fromEntries([...generated, 'fixture/node_modules/b'].map((path) => [path, ''])));
    const files = await (await snapshotsOf(root)).files();
    expect(Object.keys(files).sort()).toEqual(['.venv/kept', 'fixture/node_modules/a', 'fixture/node_modules/b']);
  });
});

test.each([0, 60])('odd names, among %i other changes', async (others) => {
  const root = scratchRepository();
  const snapshots = await snapshotsOf(root);
  await snapshots.take();
  const names = ['-rf', 'a\nb', 'tab\t"q"', ':(glob)*', '日本 😀', 'back\\slash', 'git~1', ' space '];
  writeFiles(root, { ...Object.fromEntries(names.map((name) => [name, name])), ...many(others, '') });
  if (process.platform === 'linux') writeFileSync(Buffer.from(`${root}/caf\xe9`, 'latin1'), 'latin');
  const files = await snapshots.files();
  for (const name of names) expect(files[name]).toBe(name);
  if (process.platform === 'linux') expect(files['caf\udce9']).toBe('latin');
});

test('a file over the size limit is named and left out', async () => {
  const root = scratchRepository({ grows: '1', a: '1' });
  const snapshots = await snapshotsOf(root);
  await snapshots.take();
  truncateSync(join(root, 'grows'), MAX_FILE_BYTES + 1);
  chmodSync(join(root, 'a'), 0o755);
  const { tree, tooLarge } = await snapshots.take();
  expect(tooLarge).toEqual(['grows']);
  expect([...(await snapshots.entries(tree))]).toMatchObject([['a', { mode: '100755' }]]);
});

test('gigabytes of untracked files are refused before any is read, until they are ignored', async () => {
  const root = scratchRepository({ a: '1' });
  writeFiles(root, many(70, ''));
  for (const path of Object.keys(many(70))) truncateSync(join(root, path), MAX_FILE_BYTES);
  const snapshots = await snapshotsOf(root);
  await expect(snapshots.take()).rejects.toThrow('2.2 GiB of it in many/');
  writeFiles(root, { '.gitignore': 'many' });
  expect(await snapshots.files()).toEqual({ a: '1', '.gitignore': 'many' });
});

test('without git, the refusal says so', async () => {
  const root = scratchFolder();
  vi.stubEnv('PATH', root);
  await expect(snapshotsOf(root)).rejects.toMatchObject({ code: 'no-git' });
});
