import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readJson, writeJson } from '../../../../src/core/store/files.ts';
import { slotOf } from '../../../../src/core/workspace/copies/links.ts';
import { leaseCopy, pruneCopies, releaseCopiesOf } from '../../../../src/core/workspace/copies/pool.ts';
import { readText, scratchFolder, writeFiles } from '../../../support/scratch.js';
import { isolateGit } from '../../../support/snapshots.js';
import { copyOf } from './copying.js';

isolateGit();

async function warmCopy(root) {
  const copy = await copyOf(root);
  await copy.update();
  return copy;
}

/** Leases in a process that then ends without releasing. */
async function leaseElsewhere(root) {
  const url = (path) => JSON.stringify(new URL(`../../../../src/core/${path}`, import.meta.url));
  const script = `import { leaseCopy } from ${url('workspace/copies/pool.ts')};
    import { identify } from ${url('process/identity.ts')};
    console.log(JSON.stringify({ owner: identify(), paths: [1, 2].map(() => leaseCopy(process.argv[1]).path) }));`;
  return JSON.parse((await execa(process.execPath, ['--input-type=module', '-e', script, root])).stdout);
}

test('gives the free copy that was used last, and none twice', async () => {
  const root = scratchFolder({ a: 'a' });
  const [older, newer] = [await warmCopy(root), await warmCopy(root)];
  newer.release();
  older.release();
  expect(leaseCopy(root).path).toBe(newer.path);
  newer.release();
  expect(leaseCopy(root).path).toBe(older.path);
  expect([older.path, newer.path]).not.toContain(leaseCopy(root).path);
  expect(basename(older.path)).toBe(basename(root));
  expect(statSync(older.path).mode & 0o777).toBe(0o700);
});

test('processes that lease at once get different copies', async () => {
  const root = scratchFolder();
  for (const copy of [1, 2, 3].map(() => leaseCopy(root))) copy.release();
  const leases = await Promise.all([1, 2, 3].map(() => leaseElsewhere(root)));
  expect(new Set(leases.flatMap(({ paths }) => paths)).size).toBe(6);
});

test("a dead process's copies wait for recovery, which frees all but the one to keep", async () => {
  const root = scratchFolder();
  const { owner, paths } = await leaseElsewhere(root);
  await pruneCopies();
  const ours = leaseCopy(root).path;
  expect(paths.filter((path) => existsSync(path) && path !== ours)).toEqual(paths);
  releaseCopiesOf(root, owner, [paths[0]]);
  releaseCopiesOf(root, owner);
  expect(leaseCopy(root).path).toBe(paths[1]);
  expect([...paths, ours]).not.toContain(leaseCopy(root).path);
});

test('prunes free copies by age, size and a project that is gone, but none that is kept or in use', async () => {
  const root = scratchFolder({ a: 'a' });
  const gone = scratchFolder({ a: 'a' });
  const copies = { orphan: await warmCopy(gone) };
  const [old, large] = [{ usedAt: Date.now() - 15 * 24 * 3600_000 }, { bytes: 6 * 1024 ** 3 }];
  for (const [name, usage] of Object.entries({ old, kept: old, inUse: old, small: {}, large, newerLarge: large })) {
    copies[name] = await warmCopy(root);
    const file = join(slotOf(copies[name].path), 'usage.json');
    writeJson(file, { ...readJson(file), ...usage });
  }
  copies.kept.keep();
  for (const [name, copy] of Object.entries(copies)) if (name !== 'inUse') copy.release();
  rmSync(gone, { recursive: true });
  await pruneCopies();
  expect(Object.keys(copies).filter((name) => existsSync(copies[name].path))).toEqual([
    'kept',
    'inUse',
    'small',
    'newerLarge',
  ]);
});

test('has no space in its path, though the state folder and the project have', async () => {
  const outer = scratchFolder();
  writeFiles(outer, { 'my app/a': 'a' });
  vi.stubEnv('DONEWHEN_HOME', join(outer, 'my state'));
  const copy = await warmCopy(join(outer, 'my app'));
  const folder = join(slotOf(copy.path), '..');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  expect([/\s/.test(copy.path), readText(copy.path, 'a')]).toEqual([false, 'a']);
  copy.release();
  expect(statSync(folder).mode & 0o777).toBe(0o700);
});
