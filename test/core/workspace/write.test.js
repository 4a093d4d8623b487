import { chmodSync, mkdirSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { publishUnsaved } from '../../../src/core/store/unsaved.ts';
import { MAX_FILE_BYTES } from '../../../src/core/workspace/disk.ts';
import { withFiles } from '../../../src/core/workspace/swap.ts';
import { writeFiles as write } from '../../../src/core/workspace/write.ts';
import { scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';
import { isolateGit, readDisk, snapshotsOf } from '../../support/snapshots.js';
import { needs } from '../../support/toolchains.js';
import { projectRoot } from '../../support/tools.js';

isolateGit();

test('files and folders change places, and emptied folders go', async () => {
  const root = scratchRepository({ a: '1', 'b/x': '1', 'c/d/e': '1', 'f/x': '1', 'f/y': '1' });
  mkdirSync(join(root, 'hollow/inner'), { recursive: true });
  const snapshots = await snapshotsOf(root);
  const wanted = { 'a/x': '2', a: null, b: '2', 'b/x': null, 'c/d/e': null, 'f/x': null, hollow: '2' };
  expect((await write(snapshots, await snapshots.writesFor(wanted))).skipped).toEqual([]);
  expect(readDisk(root)).toEqual({ 'a/': 'folder', 'a/x': '2', b: '2', 'f/': 'folder', 'f/y': '1', hollow: '2' });
});

test('what changed, is unsaved, or is in no snapshot is left alone', async () => {
  const outside = scratchFolder({ x: 'outside' });
  const root = scratchRepository({ edited: '1', unsaved: '1', 'full/x': '1', large: '' });
  symlinkSync(outside, join(root, 'linked'));
  truncateSync(join(root, 'large'), MAX_FILE_BYTES + 1);
  const snapshots = await snapshotsOf(root);
  const writes = await snapshots.writesFor({ edited: '2', unsaved: '2', full: '2', large: '2', 'linked/x': '2' });
  writeFiles(root, { edited: '3' });
  publishUnsaved([join(root, 'unsaved')]);
  const { written, skipped } = await write(snapshots, writes);
  expect(written).toEqual([]);
  expect(skipped.map(({ why }) => why)).toEqual(['changed', 'unsaved', 'in-the-way', 'in-the-way', 'in-the-way']);
  expect(readDisk(outside)).toEqual({ x: 'outside' });
  expect(statSync(join(root, 'large')).size).toBe(MAX_FILE_BYTES + 1);
});

test.each(['../x', '/x', '.git/config', 'a//b'])('%s is refused', async (path) => {
  const snapshots = await snapshotsOf(scratchRepository());
  await expect(write(snapshots, [{ path, expected: null, next: await snapshots.store('') }])).rejects.toThrow('inside');
});

test('permissions are kept, and a link is replaced rather than followed', async () => {
  const root = scratchRepository({ private: '1', script: '1', target: '1', plain: '1' });
  chmodSync(join(root, 'private'), 0o600);
  chmodSync(join(root, 'script'), 0o640);
  symlinkSync('target', join(root, 'link'));
  const snapshots = await snapshotsOf(root);
  await write(snapshots, [
    ...(await snapshots.writesFor({ private: '2', link: '2' })),
    { path: 'script', expected: await snapshots.capture('script'), next: await snapshots.store('2', '100755') },
    { path: 'plain', expected: await snapshots.capture('plain'), next: await snapshots.store('target', '120000') },
  ]);
  expect(readDisk(root)).toEqual({ private: '2', script: '* 2', target: '1', link: '2', plain: '-> target' });
  expect(['private', 'script'].map((name) => statSync(join(root, name)).mode & 0o777)).toEqual([0o600, 0o750]);
});

const TOOLS = {
  python: {
    files: {},
    source: (n) => ({ 'value.py': `print(${n})\n` }),
    command: 'env -u PYTHONDONTWRITEBYTECODE python3 -c "import value"',
  },
  make: {
    files: { Makefile: 'out: value\n\tcp value out\n' },
    source: (n) => ({ value: `${n}\n` }),
    command: 'make -s >/dev/null && cat out',
  },
  rust: {
    files: { 'Cargo.toml': '[package]\nname = "v"\nversion = "0.1.0"\nedition = "2021"\n' },
    source: (n) => ({ 'src/main.rs': `fn main() { println!("${n}"); }\n` }),
    command: 'cargo run -q --offline --target-dir target',
  },
  tsc: {
    files: { 'tsconfig.json': '{ "compilerOptions": { "outDir": "out", "types": [] }, "files": ["value.ts"] }' },
    source: (n) => ({ 'value.ts': `console.log(${n});\n` }),
    command: `"${projectRoot}/node_modules/.bin/tsc" -b && node out/value.js`,
  },
};

test.for(Object.keys(TOOLS))('%s sees a swap, the swap back and the edits after it', async (tool, context) => {
  if (tool !== 'tsc') needs(context, tool);
  const { files, source, command } = TOOLS[tool];
  const root = scratchRepository({ ...files, ...source(1) });
  const run = () => execaSync(command, { cwd: root, shell: true, env: { FORCE_COLOR: '0' } }).stdout;
  const snapshots = await snapshotsOf(root);
  await snapshots.take();
  const seen = [run()];
  seen.push((await withFiles(snapshots, await snapshots.writesFor(source(2)), run)).value, run());
  for (const n of [3, 1]) {
    await snapshots.take();
    writeFiles(root, source(n));
    await snapshots.take();
    seen.push(run());
  }
  expect(seen).toEqual(['1', '2', '1', '3', '1']);
});
