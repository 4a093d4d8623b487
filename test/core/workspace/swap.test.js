import { chmodSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { publishUnsaved } from '../../../src/core/store/unsaved.ts';
import { storeFolder } from '../../../src/core/workspace/objects/layout.ts';
import { viewPaths } from '../../../src/core/workspace/scan/view.ts';
import { describeCollision, undoSwap, withFiles } from '../../../src/core/workspace/swap.ts';
import { bundleProgram } from '../../support/programs.js';
import { readText, scratchFolder, writeFiles } from '../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../support/snapshots.js';

isolateGit();

const MAKERS = { edited: 'maker\n2\n3\n4\n', 'new/deep/file': 'maker', 'was-folder': 'maker' };
const ORIGINALS = {
  edited: '1\n2\n3\n4\n',
  'new/deep/file': null,
  'was-folder': null,
  'was-folder/x': 'original',
  'empty/deleted': 'original',
};

function makersTree() {
  const root = scratchFolder(MAKERS);
  mkdirSync(join(root, 'empty'));
  return root;
}

async function swapping(during, root = makersTree()) {
  const snapshots = await snapshotsOf(root);
  return { root, ...(await withFiles(snapshots, await snapshots.writesFor(ORIGINALS), () => during(root, snapshots))) };
}

test('the files stand in, and all is as it was afterwards', async () => {
  const root = makersTree();
  chmodSync(join(root, 'new/deep/file'), 0o600);
  const before = readDisk(root);
  const { value, collisions } = await swapping((_, snapshots) => snapshots.files(), root);
  expect(value).toEqual({ edited: ORIGINALS.edited, 'was-folder/x': 'original', 'empty/deleted': 'original' });
  expect([readDisk(root), collisions]).toEqual([before, []]);
  expect(statSync(join(root, 'new/deep/file')).mode & 0o777).toBe(0o600);
});

test('also when the work inside throws, or is another swap', async () => {
  const root = makersTree();
  const before = readDisk(root);
  const inner = async (_, snapshots) =>
    withFiles(snapshots, await snapshots.writesFor({ edited: 'inner' }), () => Promise.reject(new Error('broke')));
  await expect(swapping(inner, root)).rejects.toThrow('broke');
  expect(readDisk(root)).toEqual(before);
});

test('a journal that a power cut left empty holds up nothing', async () => {
  const root = scratchFolder();
  const { folder } = viewPaths(storeFolder(root), root);
  writeFiles(folder, { 'swaps/0.json': '' });
  expect(await undoSwap({ root, workTree: root })).toEqual([]);
  expect(readDisk(join(folder, 'swaps'))).toEqual({});
});

test('all or nothing', async () => {
  const root = makersTree();
  const before = readDisk(root);
  publishUnsaved([join(root, 'edited')]);
  expect(await swapping(() => expect.unreachable(), root)).toEqual({
    root,
    skipped: [{ path: 'edited', why: 'unsaved' }],
  });
  expect(readDisk(root)).toEqual(before);
});

describe('a file that is written to meanwhile', () => {
  test('gets both edits where they merge', async () => {
    const { root, collisions } = await swapping((root) => writeFiles(root, { edited: '1\n2\n3\nperson\n' }));
    expect(readText(root, 'edited')).toBe('maker\n2\n3\nperson\n');
    expect(collisions).toMatchObject([{ path: 'edited', merged: true }]);
  });

  test.each(['edited', 'new/deep/file', 'was-folder/y'])(
    '%s stays, and the version from before is copied',
    async (path) => {
      const { root, collisions } = await swapping((root) => writeFiles(root, { [path]: 'person' }));
      expect(readText(root, path)).toBe('person');
      expect(collisions).toMatchObject([{ merged: false }]);
      expect(readFileSync(collisions[0].copy, 'utf8')).toBe(MAKERS[collisions[0].path]);
      expect(describeCollision(collisions[0])).toContain(collisions[0].copy);
    },
  );

  test('comes back if it was deleted', async () => {
    const { root, collisions } = await swapping((root) => writeFiles(root, { edited: null }));
    expect([readText(root, 'edited'), collisions]).toEqual([MAKERS.edited, []]);
  });
});

describe('after a SIGKILL', () => {
  const outfile = bundleProgram(new URL('fixtures/killed-swap.js', import.meta.url));
  const wasKilled = async (...args) => {
    const { signal, exitCode, stderr } = await execa(process.execPath, [outfile, ...args.map(String)], {
      reject: false,
    });
    expect(signal ?? exitCode, stderr).toBeOneOf(['SIGKILL', 0]);
    return signal === 'SIGKILL';
  };

  test('at each step, and another in the recovery, the files come back', async () => {
    const root = makersTree();
    const before = readDisk(root);
    let step = 1;
    for (; await wasKilled(root, step, JSON.stringify(ORIGINALS)); step++) {
      if (step % 3 === 0) await wasKilled(root, step / 3);
      expect(await undoSwap({ root, workTree: root }), `step ${step}`).toEqual([]);
      expect(readDisk(root), `step ${step}`).toEqual(before);
    }
    expect(step).toBeGreaterThan(20);
  });

  test('an edit made before the recovery survives it', async () => {
    const root = makersTree();
    await wasKilled(root, 'during', JSON.stringify(ORIGINALS));
    writeFiles(root, { edited: 'person' });
    const [collision] = await undoSwap({ root, workTree: root });
    expect([readText(root, 'edited'), readFileSync(collision.copy, 'utf8')]).toEqual(['person', MAKERS.edited]);
    expect(readText(root, 'new/deep/file')).toBe('maker');
  });
});
