import { chmodSync, existsSync, symlinkSync, truncateSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { findProgram } from '../../../src/core/process/shell.ts';
import { localSupervisor } from '../../../src/core/process/supervisor.ts';
import { MAX_FILE_BYTES } from '../../../src/core/workspace/disk.ts';
import { rescueFolder } from '../../../src/core/workspace/objects/layout.ts';
import { git, readText, scratchFolder, scratchRepository } from '../../support/scratch.js';
import { isolateGit, readDisk } from '../../support/snapshots.js';
import { lines, runIn, show } from './landing.js';

isolateGit();

test('a maker that renamed with git, or only announced a new file, still gets its commit', async () => {
  const root = scratchRepository({ old: lines() });
  const run = await runIn(root, 'root');
  git(root, 'mv', 'old', 'new');
  await run.step({ new: lines({ 0: 'maker' }), announced: '1' });
  git(root, 'add', '-N', 'announced');
  expect(await run.land('commit')).toMatchObject({ result: 'committed' });
  expect([show(root, 'HEAD:new'), git(root, 'status', '--short')]).toEqual([lines({ 0: 'maker' }), '']);
});

test('landing in a partial clone fetches nothing', async () => {
  const origin = scratchRepository({ 'in/a': '1', 'out/b': 'far', 'in/c': 'left out' });
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  const root = scratchFolder();
  git(root, 'clone', '-q', '--filter=blob:none', '--no-checkout', pathToFileURL(origin).href, '.');
  git(root, 'sparse-checkout', 'set', '--no-cone', '/in/a');
  git(root, 'checkout', '-q');
  const run = await runIn(root, 'root');
  await run.step({ 'in/a': '2' });
  expect(await run.land('commit')).toMatchObject({ result: 'committed' });
  expect(git(root, 'rev-list', '--objects', '--missing=print', 'HEAD').match(/^\?/gm)).toHaveLength(2);
});

test('where the disk has no executable bit to trust, the committed one stands', async () => {
  const root = scratchRepository({ edited: '#!/bin/sh', deleted: '#!/bin/sh' });
  git(root, 'config', 'core.fileMode', 'false');
  for (const name of ['edited', 'deleted']) chmodSync(join(root, name), 0o644);
  const run = await runIn(root, 'root');
  await run.step({ edited: 'new', deleted: null, added: '#!/bin/sh' });
  await run.land('commit');
  expect(git(root, 'ls-tree', '--format=%(objectmode) %(path)', 'HEAD')).toBe('100644 added\n100755 edited');
});

test('what no commit can hold is copied out of the worktree', async () => {
  const root = scratchRepository({ grows: '1' });
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', scratchRepository({ a: '1' }), 'sub');
  git(root, 'commit', '-qm', 'Submodule');
  const run = await runIn(root, 'copy');
  truncateSync(join(run.workTree, 'grows'), MAX_FILE_BYTES + 1);
  await run.step({ 'sub/a': '2', b: '2' });
  expect((await run.land('branch')).summary).toMatch(/another repository: sub\/a.*size limit: grows/);
  expect(git(root, 'diff', '--name-only', 'HEAD', 'donewhen/fix')).toBe('b');
  expect(Object.keys(readDisk(rescueFolder(root, 'run-1')))).toEqual(['grows', 'sub/', 'sub/a']);
});

test('a link to another repository that the maker replaces with a folder is committed like any other', async () => {
  const root = scratchRepository();
  symlinkSync(scratchRepository(), join(root, 'library'));
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Link');
  const run = await runIn(root, 'copy');
  await run.step({ library: null, 'library/a': '1' });
  await run.land('branch');
  expect(show(root, 'donewhen/fix:library/a')).toBe('1\n');
});

test('the number of processes does not grow with the number of files', async () => {
  const gitFile = findProgram('git', process.env);
  async function processesFor(count) {
    const files = (text, end) =>
      Object.fromEntries(Array.from({ length: count }, (_, n) => [`d/"${n}".txt`, `${text}${n}${end}`]));
    const root = scratchRepository({ '.gitattributes': '* text=auto\n', ...files('old', '\n') });
    const run = await runIn(root, 'copy');
    await run.step(files('new', '\r\n'));
    const bin = scratchFolder({ git: `#!/bin/sh\necho >> "$0.calls"\nexec "${gitFile}" "$@"` });
    vi.stubEnv('PATH', `${bin}${delimiter}${process.env.PATH}`);
    expect(await run.land('commit')).toMatchObject({ result: 'committed' });
    const calls = readText(bin, 'git.calls').length;
    expect(show(root, 'HEAD:d/"1".txt')).toBe('new1\n');
    return calls;
  }
  // A reader that has been idle for a while is started again, which a busy machine makes more likely.
  expect((await processesFor(300)) - (await processesFor(3))).toBeLessThan(30);
});

test('a cancel ends a landing that waits for its signer, and moves nothing', async () => {
  const root = scratchRepository({ a: '1' });
  const tools = scratchFolder({ signer: '#!/bin/sh\ntouch "$0.started"\nsleep 600' });
  git(root, 'config', 'commit.gpgSign', 'true');
  git(root, 'config', 'gpg.program', join(tools, 'signer'));
  const run = await runIn(root, 'copy');
  await run.step({ a: '2' });
  const cancel = new AbortController();
  const landing = run.land('commit', [], { oversight: { supervisor: localSupervisor(), signal: cancel.signal } });
  await expect.poll(() => existsSync(join(tools, 'signer.started')), { timeout: 60_000 }).toBe(true);
  cancel.abort();
  expect(await landing).toMatchObject({ result: 'failed', summary: expect.stringContaining('cancelled') });
  expect([git(root, 'status', '--short'), show(root, 'HEAD:a'), readText(run.workTree, 'a')]).toEqual(['', '1\n', '2']);
});
