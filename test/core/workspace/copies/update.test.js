import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { constants, copyFile } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { expect, test, vi } from 'vitest';
import { git, readText, scratchFolder, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../../support/snapshots.js';
import { copyOf } from './copying.js';

isolateGit();

function project() {
  const root = scratchRepository({ '.gitignore': 'dist\n.env\n', 'src/a.js': 'a', 'run.sh': '#!/bin/sh\n' });
  writeFiles(root, { '.env': 'KEY=1', 'dist/a.js': 'built', 'node_modules/x/index.js': 'x', 'new.js': 'new' });
  return root;
}

test('is the source again after whatever was done in it', async () => {
  const root = project();
  const copy = await copyOf(root);
  expect((await copy.update()).envFiles).toEqual(['.env']);
  expect(readDisk(copy.path)).toEqual(readDisk(root));
  expect(git(copy.path, 'status', '--short')).toBe('?? new.js');

  writeFiles(copy.path, { src: null, 'run.sh': null, '.env': 'KEY=2', 'node_modules/y/index.js': 'y', stray: '' });
  writeFiles(copy.path, { src: 'a file now', 'run.sh/inner': 'a folder now' });
  await copy.update();
  expect(readDisk(copy.path)).toEqual(readDisk(root));
});

test('a snapshot of it is the tree that was asked for', async () => {
  const root = project();
  const copy = await copyOf(root);
  for (const changes of [{ 'src/a.js': 'b', 'new.js': null }, { 'src/a.js': 'c', '.gitignore': '' }, {}]) {
    const { tree } = await copy.update(changes);
    expect((await (await snapshotsOf(root, { workTree: copy.path, runId: null })).take()).tree).toBe(tree);
  }
});

test('a snapshot of it has the files of the tree that are ignored, which win over those of the source', async () => {
  const root = project();
  const copy = await copyOf(root);
  const { tree } = await copy.update({ 'dist/a.js': 'from the tree', 'src/b.js': 'b', 'src/.gitignore': 'b.js' });
  expect(readText(copy.path, 'dist/a.js')).toBe('from the tree');
  expect((await (await snapshotsOf(root, { workTree: copy.path, runId: null })).take()).tree).toBe(tree);
});

test('follows the source by difference, and writes nothing there', async () => {
  const root = project();
  const copy = await copyOf(root);
  await copy.update();
  const kept = () => ['src/a.js', 'node_modules/x/index.js'].map((path) => lstatSync(join(copy.path, path)).ctimeMs);
  const before = kept();
  writeFiles(root, { '.env': 'KEY=2', 'dist/a.js': null, 'dist/b.js': 'b' });
  mkdirSync(join(root, 'logs/empty'), { recursive: true });
  const files = await copy.source.take();
  const times = () => readdirSync(root, { recursive: true }).map((path) => [path, lstatSync(join(root, path)).ctimeMs]);
  const untouched = times();

  await copy.update({}, { files });
  expect(readDisk(copy.path)).toEqual(readDisk(root));
  expect(kept()).toEqual(before);
  writeFiles(copy.path, { 'src/a.js': 'edited', 'node_modules/x/index.js': 'edited' });
  for (const verb of ['status', 'diff', 'log']) git(copy.path, verb);
  expect(times()).toEqual(untouched);
});

test('does not write through a link that was left in it', async () => {
  const root = project();
  const copy = await copyOf(root);
  await copy.update();
  const before = readDisk(root);
  writeFiles(copy.path, { src: null, 'new.js': null });
  for (const path of ['src', 'new.js']) symlinkSync(join(root, path), join(copy.path, path));
  await copy.update({ 'src/a.js': 'other', 'new.js': 'other' });
  expect(readDisk(root)).toEqual(before);
  expect(readDisk(copy.path)).toEqual({ ...before, 'src/a.js': 'other', 'new.js': 'other' });
});

test('leaves out what is omitted, and every ignored file when bare', async () => {
  const copy = await copyOf(project());
  const names = () => readdirSync(copy.path).sort();
  expect((await copy.update({}, { omit: ['.env', 'dist/'] })).envFiles).toEqual([]);
  expect(names()).toEqual(['.git', '.gitignore', 'new.js', 'node_modules', 'run.sh', 'src']);
  await copy.update({}, { bare: true });
  expect(names()).toEqual(['.git', '.gitignore', 'new.js', 'run.sh', 'src']);
});

test('leaves out a state folder and other worktrees inside the project', async () => {
  const root = project();
  vi.stubEnv('DONEWHEN_HOME', join(root, 'dist/state'));
  git(root, 'worktree', 'add', '-q', 'dist/other');
  const copy = await copyOf(root);
  await copy.update();
  expect(readdirSync(join(copy.path, 'dist'))).toEqual(['a.js']);
});

test('works with no repository, read-only folders and a name that is not UTF-8', async () => {
  const root = scratchFolder({ 'a.js': 'a', '.env': 'KEY=1', 'node_modules/x/index.js': 'x' });
  const odd = (top) => Buffer.concat([Buffer.from(`${top}/node_modules/`), Buffer.from([0xe9])]);
  if (process.platform === 'linux') writeFileSync(odd(root), '');
  const copy = await copyOf(root);
  await copy.update();
  writeFiles(copy.path, { 'cache/inner/file': '', 'node_modules/x/index.js': 'y' });
  for (const folder of ['cache/inner', 'cache', 'node_modules/x']) chmodSync(join(copy.path, folder), 0o500);
  await copy.update();
  expect(readdirSync(copy.path).sort()).toEqual(['.env', 'a.js', 'node_modules']);
  expect(readText(copy.path, 'node_modules/x/index.js')).toBe('x');
  expect(existsSync(odd(copy.path))).toBe(process.platform === 'linux');
});

test('an update that is cut short is mended by the next', async () => {
  const root = project();
  const copy = await copyOf(root);
  await copy.update();
  for (let steps = 0, isCut = true; isCut; steps += 2) {
    let left = steps;
    const throwIfAborted = () => {
      if (left-- <= 0) throw new Error('cut');
    };
    const cut = copy.update({ 'src/a.js': 'b', 'new.js': null, 'x/y': 'y' }, { signal: { throwIfAborted } });
    isCut = await cut.then(
      () => false,
      (error) => error.message === 'cut' || Promise.reject(error),
    );
    await copy.update();
    expect(readDisk(copy.path)).toEqual(readDisk(root));
  }
});

test('reports progress only once it has taken a second, and then every two', async () => {
  const root = project();
  const copy = await copyOf(root);
  const [files, reports] = [await copy.source.take(), []];
  const [signal, started] = [new AbortController().signal, Date.now()];
  let now = started;
  // Each look at the signal, of which there is one a file, takes 400 ms.
  signal.throwIfAborted = () => {
    now += 400;
  };
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now);
  await copy
    .update({}, { files, signal, onProgress: (done, total) => reports.push({ at: now, done, total }) })
    .finally(() => clock.mockRestore());
  expect(reports.map(({ done, total }) => [done, total])).toEqual([
    [0, 7],
    [5, 7],
  ]);
  expect(reports[0].at - started).toBeGreaterThanOrEqual(1000);
});

test('links lead into the copy, or to the same place outside', async () => {
  const outer = scratchFolder({ 'shared/data': 'outside', 'lib/data': 'library', 'my app/src/a.js': 'a' });
  const root = join(outer, 'my app');
  writeFiles(root, { 'package.json': '{"dependencies":{"lib":"file:../lib"}}', 'node_modules/.keep': '' });
  const links = {
    'src/recorded': '../../shared',
    'src/around': '../../my app/src/a.js',
    'node_modules/relative': '../src',
    'node_modules/absolute': join(root, 'src'),
    'node_modules/aliased': join(outer, 'alias/src'),
    'node_modules/outward': '../../shared',
  };
  symlinkSync(root, join(outer, 'alias'));
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
  const copy = await copyOf(root);
  for (const text of ['first', 'second']) {
    await copy.update({ 'src/a.js': text });
    const read = (...paths) => paths.map((path) => readText(copy.path, path));
    const inside = ['relative', 'absolute', 'aliased'].map((name) => `node_modules/${name}/a.js`);
    expect(read(...inside, 'src/around')).toEqual(Array(4).fill(text));
    expect(read('src/recorded/data', 'node_modules/outward/data', '../lib/data')).toEqual([
      'outside',
      'outside',
      'library',
    ]);
  }
  expect(basename(copy.path)).toBe('my-app');
  expect(readText(outer, 'shared/data')).toBe('outside');
});

test('paths into the project are rewritten in .env, shims and variables, and no others', async () => {
  const root = project();
  const text = (top) => `A=sqlite:///${top}/db\nB="${top}"\nC=${root}-other\nD=/mnt${root}\n`;
  writeFiles(root, { '.env': text(root), 'node_modules/.bin/x': `#!${root}/run.sh`, 'dist/a.js': root });
  vi.stubEnv('NODE_PATH', `/usr/lib:${root}/src`);
  const copy = await copyOf(root);
  const { env } = await copy.update();
  expect(readDisk(copy.path)).toMatchObject({
    '.env': text(copy.path),
    'node_modules/.bin/x': `* #!${copy.path}/run.sh`,
    'dist/a.js': root,
  });
  expect(env).toEqual({ NODE_PATH: `/usr/lib:${copy.path}/src` });
});

test("Yarn's Plug'n'Play map still finds the global cache", async () => {
  const root = project();
  const cache = scratchFolder();
  const map = (top) => {
    const up = relative(top, cache).split(sep);
    const virtual = `./.yarn/__virtual__/b-virtual-1/${up.length}/${up.filter((name) => name !== '..').join('/')}`;
    return ['.', './src', `${up.join('/')}/a.zip`, `${virtual}/b.zip`]
      .map((path) => `"packageLocation": "${path}/"`)
      .join();
  };
  writeFiles(root, { '.git/info/exclude': '.pnp.*', '.pnp.cjs': map(root) });
  const copy = await copyOf(root);
  await copy.update();
  expect(readText(copy.path, '.pnp.cjs')).toBe(map(copy.path));
});

test('a copy of a copy has its work, and paths of its own', async () => {
  const root = project();
  writeFiles(root, { '.env': `DATA=${root}/data` });
  const first = await copyOf(root);
  await first.update({ 'src/a.js': 'work' });
  const second = await copyOf(root, await snapshotsOf(root, { workTree: first.path }));
  await second.update(
    {},
    { source: first.source, files: await first.source.take(), tree: (await first.source.take()).tree },
  );
  const written = () => lstatSync(join(second.path, 'node_modules/x/index.js')).ctimeMs;
  const before = written();
  git(first.path, 'commit', '-qam', 'Work');
  await second.update();
  expect(written()).toBe(before);
  expect(readDisk(second.path)).toEqual({ ...readDisk(first.path), '.env': `DATA=${second.path}/data` });
  writeFiles(first.path, { '.git': null });
  expect(git(second.path, 'diff', '--name-only', 'HEAD^', 'HEAD')).toBe('src/a.js');
});

test.each([
  ['dist/CMakeCache.txt ties its build folder', (root) => writeFiles(root, { 'dist/CMakeCache.txt': '' })],
  ['the link here names the project', (root) => symlinkSync(join(root, 'src'), join(root, 'here'))],
])('refuses, because %s', async (cause, arrange) => {
  const root = project();
  arrange(root);
  const copy = await copyOf(root);
  await expect(copy.update()).rejects.toMatchObject({ code: 'no-copy', message: expect.stringContaining(cause) });
  await copy.update({}, { bare: true });
  expect(readText(copy.path, 'src/a.js')).toBe('a');
});

test('refuses too many bytes before it writes any, unless they can be cloned', async () => {
  const root = project();
  truncateSync(join(root, 'dist/a.js'), 6 * 1024 ** 3);
  const copy = await copyOf(root);
  const canClone = await copyFile(
    join(root, 'run.sh'),
    join(scratchFolder(), 'clone'),
    constants.COPYFILE_FICLONE_FORCE,
  ).then(
    () => true,
    () => false,
  );
  const refusal = await copy.update().then(
    () => null,
    (error) => error.message,
  );
  expect(refusal).toBe(canClone ? null : 'its ignored files take 6 GiB, most of it in dist/, and the limit is 5 GiB');
  expect(readdirSync(copy.path).length > 0).toBe(canClone);
});
