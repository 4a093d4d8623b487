import { existsSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { committedSince, readHead } from '../../../src/core/workspace/head.ts';
import { encodePath, splitNames } from '../../../src/core/workspace/names.ts';
import { storeFolder } from '../../../src/core/workspace/objects/layout.ts';
import { forgetRuns } from '../../../src/core/workspace/prune.ts';
import { readSnapshots } from '../../../src/core/workspace/reader.ts';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../support/scratch.js';
import { isolateGit, snapshotsOf } from '../../support/snapshots.js';

isolateGit();

async function twoSnapshots(files, edits) {
  const root = scratchRepository(files);
  const snapshots = await snapshotsOf(root);
  const from = (await snapshots.take()).tree;
  writeFiles(root, edits);
  return { root, snapshots, reader: readSnapshots(root), from, to: (await snapshots.take()).tree };
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());

describe('reading', () => {
  test('a summary has renames, line counts and binary files', async () => {
    const text = 'one\ntwo\nthree\n';
    const { reader, from, to } = await twoSnapshots(
      { old: text, edited: 'a\n', gone: 'x\ny\n' },
      { old: null, 'new\tname': text, edited: 'b\nc\n', gone: null, 'end\n': '\0' },
    );
    expect(await reader.summarize(from, to)).toEqual({
      count: 4,
      added: 2,
      removed: 3,
      files: [
        { path: 'edited', status: 'modified', added: 2, removed: 1 },
        { path: 'end\n', status: 'added', added: null, removed: null },
        { path: 'gone', status: 'deleted', added: 0, removed: 2 },
        { path: 'new\tname', status: 'renamed', from: 'old', added: 0, removed: 0 },
      ],
    });
  });

  test('a summary lists 200 files and counts them all, and a patch takes any number of paths', async () => {
    const edits = Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`d/${n}`, `${n}\n`]));
    const { reader, from, to } = await twoSnapshots({}, edits);
    const { files, ...totals } = await reader.summarize(from, to);
    expect([files.length, totals]).toEqual([200, { count: 250, added: 250, removed: 0 }]);
    const { text } = await reader.patch(from, to, { paths: Object.keys(edits) });
    expect(text.match(/^diff /gm)).toHaveLength(250);
  });

  test('a patch takes paths literally, is cut at a line, and cannot be hidden by attributes', async () => {
    const { reader, from, to } = await twoSnapshots(
      {},
      { '*': 'star\n', big: 'é\n'.repeat(1e5), '.gitattributes': '* -diff' },
    );
    expect((await reader.patch(from, to, { paths: ['*'] })).text).toMatch(/^diff --git a\/\* .*\n\+star\n$/s);
    expect(await reader.patch(from, to, { paths: [] })).toEqual({ text: '', truncated: false });
    const cut = await reader.patch(from, to, { maxBytes: 1001 });
    expect(cut).toEqual({ text: expect.stringMatching(/\+é\n$/), truncated: true });
    expect(Buffer.byteLength(cut.text)).toBeLessThanOrEqual(1001);
  });

  test('files, folders and overlays', async () => {
    const { snapshots, reader, from, to } = await twoSnapshots({ a: '1', 'd/x': '1' }, { a: null, d: null });
    const moved = await snapshots.overlay(
      from,
      new Map([
        ['a/b', await snapshots.store('2')],
        ['d/x', null],
      ]),
    );
    expect(await snapshots.files(moved)).toEqual({ 'a/b': '2' });
    expect((await reader.compare(from, moved)).map(({ path }) => path)).toEqual(['a', 'a/b', 'd/x']);
    expect([...(await reader.entries(from, ['d', 'missing/x', 'a/x'])).keys()]).toEqual(['d/x']);
    expect([await reader.readFile(from, 'd'), await reader.readFile(to, 'a')]).toEqual([null, null]);
  });

  test('a snapshot that is not there is an error, never an empty diff', async () => {
    const { reader, from } = await twoSnapshots({ a: '1' }, {});
    for (const id of ['1'.repeat(40), '--output=x']) {
      await expect(reader.summarize(from, id)).rejects.toThrow('no longer holds');
      await expect(reader.compare(from, id)).rejects.toThrow('no longer holds');
    }
    await expect(readSnapshots(scratchFolder()).entries(from)).rejects.toThrow('is gone');
  });

  test('any bytes survive as a name', async () => {
    const name = fc.uint8Array({ min: 1, minLength: 1 }).map((bytes) => Buffer.from(bytes));
    const survives = (bytes) =>
      expect(splitNames(Buffer.concat([bytes, Buffer.of(0)])).map(encodePath)).toEqual([bytes]);
    await fc.assert(
      fc.property(name, (bytes) => void survives(bytes)),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('a damaged store', () => {
  const overwrite = (pattern, content) => (store) => {
    for (const file of filesIn(store).filter((file) => pattern.test(file.slice(store.length)))) {
      rmSync(file);
      writeFileSync(file, content);
    }
  };
  const damage = {
    'a stale index.lock': (store) => writeFileSync(`${filesIn(store).find((file) => file.endsWith('index'))}.lock`, ''),
    'a torn index': overwrite(/index$/, 'DIRC'),
    'an empty ref': overwrite(/refs/, ''),
    'empty loose objects': overwrite(/objects.[0-9a-f]{2}\W/, ''),
    'a torn pack': overwrite(/\.pack$/, 'PACK'),
    'rubbish in every file': overwrite(/./, 'rubbish'),
    'no objects': (store) => rmSync(join(store, 'objects'), { recursive: true }),
    'nothing left': (store) => rmSync(store, { recursive: true }),
  };

  test.each(Object.keys(damage))('is rebuilt after %s', async (kind) => {
    const { root, snapshots } = await twoSnapshots({ a: '1', 'd/b': '1' }, { c: '1' });
    await snapshots.close();
    damage[kind](storeFolder(root));
    writeFiles(root, { a: '22' });
    expect(await (await snapshotsOf(root, { runId: 'run-2' })).files()).toEqual({ a: '22', 'd/b': '1', c: '1' });
  });

  test.each(['a torn index', 'nothing left'])('is rebuilt within a run after %s', async (kind) => {
    const { root, snapshots } = await twoSnapshots({ a: '1' }, { c: '1' });
    damage[kind](storeFolder(root));
    expect(await snapshots.files()).toEqual({ a: '1', c: '1' });
  });

  test('keeps the snapshots that are whole', async () => {
    const { root, snapshots, from } = await twoSnapshots({ a: '1' }, { a: '22' });
    damage['a torn index'](storeFolder(root));
    await snapshots.take();
    expect(await snapshots.files(from)).toEqual({ a: '1' });
  });

  test('a file is stored whole even where a power cut has left its object empty', async () => {
    const { root, snapshots } = await twoSnapshots({}, { a: 'work' });
    await snapshots.close();
    const { id } = await snapshots.capture('a');
    const empty = () => overwrite(new RegExp(id.slice(2)), '')(storeFolder(root));
    empty();
    expect(`${await snapshots.read(await snapshots.capture('a'))}`).toBe('work');
    empty();
    expect(await (await snapshotsOf(root, { runId: 'run-2' })).files()).toEqual({ a: 'work' });
  });

  test('repair leaves the packs that another run is still writing', async () => {
    const { root, snapshots } = await twoSnapshots({ a: '1' }, {});
    const packs = join(storeFolder(root), 'objects/pack');
    // As git names them while it writes, while it repacks, and between its renames of the pack and of the index.
    const id = '1'.repeat(40);
    const unfinished = ['tmp_pack_aB3dE9', `.tmp-77-pack-${id}.pack`, `.tmp-77-pack-${id}.idx`, `pack-${id}.pack`];
    damage['a torn pack'](storeFolder(root));
    damage['a torn index'](storeFolder(root));
    writeFiles(packs, Object.fromEntries(unfinished.map((name) => [name, 'PACK'])));
    await snapshots.close();
    expect(await (await snapshotsOf(root, { runId: 'run-2' })).files()).toEqual({ a: '1' });
    expect(readdirSync(packs).sort()).toEqual(unfinished.sort());
  });

  test('a full disk is named, and loses no snapshot', async (context) => {
    context.skip(!existsSync('/dev/full'), 'there is no /dev/full here');
    const { root, snapshots, from } = await twoSnapshots({ a: '1' }, {});
    const ledger = join(storeFolder(root), 'ledgers/run-1');
    rmSync(ledger);
    symlinkSync('/dev/full', ledger);
    writeFiles(root, { a: '22' });
    await expect(snapshots.take()).rejects.toMatchObject({ code: 'disk-full' });
    rmSync(ledger);
    expect([await snapshots.files(from), await snapshots.files()]).toEqual([{ a: '1' }, { a: '22' }]);
  });
});

test('forgetting a run frees its snapshots and no others', async () => {
  const { root, snapshots, to: forgotten } = await twoSnapshots({ a: '1' }, { a: 'first run' });
  await snapshots.close();
  writeFiles(root, { a: 'second run' });
  const second = await snapshotsOf(root, { runId: 'run-2' });
  const { tree } = await second.take();
  const stored = await second.store('stored');
  await second.close();
  for (const file of filesIn(storeFolder(root))) utimesSync(file, 1000, 1000);
  await forgetRuns(root, ['run-1']);
  await expect(second.entries(forgotten)).rejects.toThrow('pruned');
  expect([await second.files(tree), `${await second.read(stored)}`]).toEqual([{ a: 'second run' }, 'stored']);
  expect((await second.take()).tree).toBe(tree);
});

test('the paths committed since a head', async () => {
  const root = scratchFolder({ a: '1' });
  expect([await readHead(root), await committedSince(root, null)]).toEqual([null, new Set()]);
  git(root, 'init', '-q');
  expect(await readHead(root)).toBeNull();
  const commit = (files) => {
    writeFiles(root, files);
    git(root, 'add', '-A');
    git(root, 'commit', '-qm', 'Change');
  };
  commit({});
  const head = await readHead(root);
  commit({ 'd/é': '1' });
  commit({ 'd/é': null, b: '2' });
  expect(await committedSince(root, head)).toEqual(new Set(['d/é', 'b']));
  expect(await committedSince(root, null)).toEqual(new Set(['a', 'd/é', 'b']));
});
