import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { acquireLock, tryLock } from '../../../src/core/store/lock.ts';
import { mergeNeighbours } from '../../../src/core/workspace/lines.ts';
import { rescueFolder } from '../../../src/core/workspace/objects/layout.ts';
import { git, readText, scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';
import { isolateGit, readDisk } from '../../support/snapshots.js';
import { lines, runIn, show, subjects } from './landing.js';

isolateGit();

describe.each(['copy', 'root'])('from the %s', (place) => {
  async function amongPersonsWork() {
    const root = scratchRepository({ shared: lines(), other: '1', gone: '1' });
    writeFiles(root, { shared: lines({ 0: 'staged' }), other: 'staged' });
    git(root, 'add', '-A');
    writeFiles(root, { shared: lines({ 0: 'staged', 5: 'unstaged' }), untracked: '1' });
    const run = await runIn(root, place);
    await run.step({ shared: lines({ 0: 'staged', 4: 'maker', 5: 'unstaged' }), saved: 'theirs' });
    await run.step({ 'new/script': '#!/bin/sh', gone: null });
    return { root, run };
  }

  test("commit makes one commit, with none of the person's work", async () => {
    const { root, run } = await amongPersonsWork();
    writeFiles(root, { '.git/hooks/reference-transaction': '#!/bin/sh\nexit 1' });
    expect(await run.land('commit', ['saved'])).toMatchObject({ result: 'committed' });
    expect(subjects(root)).toEqual(['The work', 'Start']);
    expect(git(root, 'ls-tree', '-r', '--format=%(objectmode) %(path)', 'HEAD')).toBe(
      '100755 new/script\n100644 other\n100644 shared',
    );
    expect(show(root, 'HEAD:shared')).toBe(lines({ 4: 'maker' }));
    expect(show(root, ':shared')).toBe(lines({ 0: 'staged', 4: 'maker' }));
    expect(readText(root, 'shared')).toBe(lines({ 0: 'staged', 4: 'maker', 5: 'unstaged' }));
    expect(git(root, 'status', '--short', '-uno')).toBe('M  other\nMM shared');
  });

  test.each([
    ['branch', 'branched'],
    ['keep', 'kept'],
  ])('%s moves nothing, and takes a free name', async (mode, result) => {
    const { root, run } = await amongPersonsWork();
    git(root, 'branch', 'donewhen/fix');
    const before = [readDisk(root), readText(root, '.git/index')];
    expect(await run.land(mode)).toMatchObject({ result, branch: 'donewhen/fix-2' });
    expect([readDisk(root), readText(root, '.git/index')]).toEqual(before);
    expect([subjects(root), subjects(root, 'donewhen/fix-2').length]).toEqual([['Start'], 2]);
    expect(show(root, 'donewhen/fix-2:shared')).toBe(lines({ 4: 'maker' }));
  });

  test('a maker that committed on its way', async () => {
    const root = scratchRepository({ a: lines(), b: '1' });
    const run = await runIn(root, place);
    await run.step({ a: lines({ 1: 'first' }), b: '2' });
    git(run.workTree, 'commit', '-qam', 'By the maker');
    await run.step({ a: lines({ 1: 'second' }) });
    expect(await run.land('commit')).toMatchObject({ result: 'committed' });
    expect(subjects(root)).toEqual(['The work', ...(place === 'root' ? ['By the maker'] : []), 'Start']);
    expect([show(root, 'HEAD:a'), git(root, 'status', '--short')]).toEqual([lines({ 1: 'second' }), '']);
  });

  test('work that builds on uncommitted work is kept on a branch, apart from it', async () => {
    const root = scratchRepository();
    writeFiles(root, { draft: 'person\n', unrelated: 'person' });
    const run = await runIn(root, place);
    await run.step({ draft: 'maker\n' });
    const before = readDisk(root);
    expect(await run.land('commit')).toMatchObject({ result: 'kept', summary: expect.stringContaining('draft') });
    expect([subjects(root), readDisk(root)]).toEqual([['Start'], before]);
    expect(git(root, 'diff', '--name-only', 'HEAD', 'donewhen/fix')).toBe('draft');
    expect([show(root, 'donewhen/fix~:draft'), show(root, 'donewhen/fix:draft')]).toEqual(['person\n', 'maker\n']);
  });

  test("the repository's filters and line endings apply", async () => {
    const root = scratchRepository({ legacy: 'a\r\n' });
    git(root, 'config', 'filter.shout.clean', 'tr a-z A-Z');
    writeFiles(root, { '.gitattributes': '* text=auto\n*.up filter=shout\n' });
    const run = await runIn(root, place);
    await run.step({ text: 'a\r\n', 'x.up': 'a\n', legacy: 'a\r\nb\r\nc' });
    await run.land('commit');
    expect(['text', 'x.up', 'legacy'].map((path) => show(root, `HEAD:${path}`))).toEqual([
      'a\n',
      'A\n',
      'a\r\nb\r\nc\n',
    ]);
    expect(git(root, 'cat-file', '-s', 'HEAD:text')).toBe('2');
  });

  test.each(['sha1', 'sha256'])('the first commit of a %s repository, with no identity', async (format) => {
    const root = scratchFolder();
    git(root, 'init', '-q', `--object-format=${format}`);
    git(root, 'config', 'user.useConfigOnly', 'true');
    for (const name of ['AUTHOR_NAME', 'AUTHOR_EMAIL', 'COMMITTER_NAME', 'COMMITTER_EMAIL']) vi.stubEnv(`GIT_${name}`);
    const run = await runIn(root, place);
    await run.step({ a: '1', b: '1' });
    await run.step({ b: null });
    expect(await run.land('commit')).toMatchObject({ result: 'committed' });
    expect([git(root, 'log', '--format=%an'), git(root, 'status', '--short')]).toEqual(['Donewhen', '']);
  });

  test.each(['index.lock', 'MERGE_HEAD', 'refs/heads/main.lock'])('with .git/%s, nothing moves', async (file) => {
    const root = scratchRepository({ a: '1' });
    const run = await runIn(root, place);
    await run.step({ a: '2' });
    writeFiles(root, { [`.git/${file}`]: '' });
    const before = readDisk(root);
    expect(await run.land('commit')).toMatchObject({ result: 'kept', branch: 'donewhen/fix' });
    expect([readDisk(root), subjects(root), show(root, ':a')]).toEqual([before, ['Start'], '1\n']);
  });
});

describe('apply', () => {
  test('merges with newer edits, from several runs at once', async () => {
    const root = scratchRepository({ a: lines() });
    const runs = [await runIn(root, 'copy', '1'), await runIn(root, 'copy', '2')];
    await runs[0].step({ a: lines({ 0: 'one', 8: 'undone' }) });
    await runs[0].step({ a: lines({ 0: 'one' }) });
    await runs[1].step({ a: lines({ 4: 'two' }), b: 'new' });
    writeFiles(root, { a: lines({ 8: 'person' }) });
    expect(await Promise.all(runs.map((run) => run.land('apply')))).toMatchObject([
      { result: 'applied' },
      { result: 'applied' },
    ]);
    expect(readDisk(root)).toEqual({ a: lines({ 0: 'one', 4: 'two', 8: 'person' }), b: 'new' });
    expect([subjects(root), git(root, 'branch')]).toEqual([['Start'], '* main']);
  });

  test.each([
    ['a conflict', (root) => writeFiles(root, { a: 'person' }), 'newer edits to a'],
    ['a deletion', (root) => writeFiles(root, { a: null }), 'newer edits to a'],
    ['a folder in the way', (root) => writeFiles(root, { 'b/x': '' }), 'in the way of b'],
    ['a run in the root', (root) => acquireLock(root, root, 'other'), 'run other is working'],
  ])('%s changes no file, and keeps the result on a branch', async (_, interfere, why) => {
    const root = scratchRepository({ a: '1' });
    const run = await runIn(root, 'copy');
    await run.step({ a: 'maker', b: 'maker' });
    interfere(root);
    const before = readDisk(root);
    expect(await run.land('apply')).toMatchObject({ result: 'kept', summary: expect.stringContaining(why) });
    expect([readDisk(root), show(root, 'donewhen/fix:a')]).toEqual([before, 'maker\n']);
  });
});

test("commit goes on top of the person's newer commits", async () => {
  const root = scratchRepository({ a: lines() });
  const run = await runIn(root, 'copy');
  await run.step({ a: lines({ 0: 'maker' }) });
  writeFiles(root, { a: lines({ 8: 'person' }) });
  git(root, 'commit', '-qam', 'By the person');
  await run.land('commit');
  expect(git(root, 'log', '--format=%s, %an')).toBe('The work, Test\nBy the person, Test\nStart, Test');
  expect([show(root, 'HEAD:a'), git(root, 'status', '--short')]).toEqual([lines({ 0: 'maker', 8: 'person' }), '']);
});

test('no change is nothing, and no repository is a failure', async () => {
  const run = await runIn(scratchRepository({ a: '1' }), 'copy');
  await run.step({ a: '2' });
  await run.step({ a: '1' });
  expect(await run.land('branch')).toMatchObject({ result: 'nothing' });
  const plain = await runIn(scratchFolder(), 'root');
  await plain.step({ a: '2' });
  expect([await plain.land('apply'), await plain.land('commit')]).toMatchObject([
    { result: 'nothing' },
    { result: 'failed' },
  ]);
});

test("where each line has one author, the maker's come out alone", async () => {
  const edit = fc.tuple(fc.constantFrom('person', 'maker', 'nobody'), fc.constantFrom('replace', 'delete'));
  const separates = fc.property(fc.array(edit), (edits) => {
    const text = (...authors) =>
      Buffer.from(
        edits
          .map(([by, how], n) => (!authors.includes(by) ? `${n}\n` : how === 'delete' ? '' : `${by} ${n}\n`))
          .join(''),
      );
    const merged = mergeNeighbours({ base: text('person'), ours: text(), theirs: text('person', 'maker') });
    // Putting back a line that the person deleted next to the maker's has no one right place.
    if (merged || !edits.some(([by, how]) => by === 'person' && how === 'delete')) {
      expect(`${merged}`.split('\n').sort()).toEqual(`${text('maker')}`.split('\n').sort());
    }
  });
  await fc.assert(separates, { seed: 3, numRuns: 500 });
});

describe('from a private copy', () => {
  test("the objects go to the root's repository, through the work's attributes", async () => {
    const root = scratchRepository({ a: '1\n' });
    const run = await runIn(root, 'copy');
    await run.step({ '.gitattributes': '*.txt text\n', 'new.txt': 'one\r\ntwo\r\n' });
    expect(await run.land('branch')).toMatchObject({ result: 'branched' });
    expect(show(root, 'donewhen/fix:new.txt')).toBe('one\ntwo\n');
  });

  test('apply needs no repository, and does not wait for a lock that the caller holds', async () => {
    const root = scratchFolder();
    writeFiles(root, { a: lines() });
    const run = await runIn(root, 'copy');
    await run.step({ a: lines({ 1: 'maker' }) });
    writeFiles(root, { a: lines({ 7: 'person' }) });
    const lock = tryLock(root, { workTree: root, runId: 'run-1' });
    expect(await run.land('apply', [], { rootIsLocked: true }).finally(lock.release)).toMatchObject({
      result: 'applied',
    });
    expect(readText(root, 'a')).toBe(lines({ 1: 'maker', 7: 'person' }));
  });

  test('a conflict outside a repository leaves copies of the changed files', async () => {
    const root = scratchFolder();
    writeFiles(root, { a: 'start', gone: '1' });
    const run = await runIn(root, 'copy');
    await run.step({ a: 'maker', 'new/b': 'maker', gone: null });
    writeFiles(root, { a: 'person' });
    const before = readDisk(root);
    const { result, summary } = await run.land('apply');
    const folder = rescueFolder(root, 'run-1');
    expect([result, readDisk(root)]).toEqual(['kept', before]);
    expect(summary).toContain(`are in ${folder}. The run deleted gone`);
    expect([readText(folder, 'a'), readText(folder, 'new/b')]).toEqual(['maker', 'maker']);
  });
});
