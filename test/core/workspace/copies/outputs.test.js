import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { returnOutputs } from '../../../../src/core/workspace/copies/outputs.ts';
import { rescueFolder } from '../../../../src/core/workspace/objects/layout.ts';
import { readText, scratchRepository, writeFiles } from '../../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../../support/snapshots.js';
import { copyOf } from './copying.js';

isolateGit();

/** The source has `ignored`. The copy is made after `since`, and then gets `work`, while the source gets `meanwhile`. */
async function afterWork(ignored, work, meanwhile = {}) {
  const root = scratchRepository({ '.gitignore': 'dist\ndata\ntarget\n.env\n', 'a.js': 'a' });
  writeFiles(root, ignored);
  // File times must lie clearly before `since`.
  await sleep(30);
  const since = Date.now();
  const copy = await copyOf(root);
  await copy.update();
  writeFiles(copy.path, typeof work === 'function' ? work(copy.path) : work);
  writeFiles(root, meanwhile);
  const files = await (await snapshotsOf(root, { workTree: copy.path })).take();
  return { root, since, result: await returnOutputs(copy.path, root, files, since) };
}

test('returns what was built, but no package, cache, recorded file or deletion', async () => {
  const caches = [
    'node_modules/x/i.js',
    '__pycache__/a.pyc',
    'target/CACHEDIR.TAG',
    'target/debug/app',
    'dist/.cache/x',
  ];
  const { root, since, result } = await afterWork(
    { 'dist/a.js': 'old', 'dist/same.js': 'same', 'dist/deleted.js': 'stays' },
    {
      ...Object.fromEntries(caches.map((path) => [path, ''])),
      'a.js': 'b',
      'dist/a.js': 'new',
      'dist/deleted.js': null,
      'data/x/rows.csv': '1',
    },
  );
  expect(result).toEqual({ returned: ['data/x/rows.csv', 'dist/a.js'], left: [] });
  expect(readDisk(root)).toMatchObject({
    'a.js': 'a',
    'dist/a.js': 'new',
    'dist/deleted.js': 'stays',
    'data/x/rows.csv': '1',
  });
  expect(statSync(join(root, 'dist/a.js')).mtimeMs).toBeLessThan(since);
});

test('leaves what the person changed meanwhile, and a database whose log they have', async () => {
  const { root, result } = await afterWork(
    { 'dist/a.js': 'old', 'data/a.db': 'old', 'data/b.db': 'old', 'data/b.db-wal': 'old' },
    { 'dist/a.js': 'new', 'dist/x/b.js': 'new', 'data/a.db-wal': 'new', 'data/b.db': 'new' },
    { 'dist/a.js': 'theirs', 'dist/x': 'theirs', 'data/a.db': 'theirs' },
  );
  expect(result).toEqual({ returned: [], left: ['data/a.db-wal', 'data/b.db', 'dist/a.js', 'dist/x/b.js'] });
  expect(readDisk(root)).toMatchObject({ 'dist/a.js': 'theirs', 'dist/x': 'theirs', 'data/b.db': 'old' });
});

test('rescues a replaced file that no build makes, and turns paths back', async () => {
  const { root, since } = await afterWork({ '.env': 'KEY=1', 'dist/app.db': 'rows', 'dist/a.js': 'old' }, (copy) => ({
    '.env': `DATA=${copy}/data`,
    'dist/app.db': 'more rows',
    'dist/a.js': 'new',
  }));
  expect(readText(root, '.env')).toBe(`DATA=${root}/data`);
  expect(readDisk(rescueFolder(root, `outputs-${since}`))).toEqual({
    '.env': 'KEY=1',
    'dist/': 'folder',
    'dist/app.db': 'rows',
  });
});
