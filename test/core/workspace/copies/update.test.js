import { expect, test } from 'vitest';
import { git, scratchRepository, writeFiles } from '../../../support/scratch.js';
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
