import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { createPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFiles } from '../../../src/webview/diff/parse.ts';
import { git, scratchRepository, writeFiles } from '../../support/scratch.js';

const LONG = 'one\ntwo\nthree\nfour\nfive\nsix\n';

function patchOf(before, after, alter = () => {}) {
  const folder = scratchRepository(before);
  writeFiles(folder, after);
  alter(folder);
  git(folder, 'add', '-A');
  return `${git(folder, 'diff', '--cached', '-M')}\n`;
}

const EVERY_KIND = patchOf(
  {
    'old name.txt': LONG,
    'gone.txt': 'bye\n',
    'run.sh': 'echo\n',
    'a/é "x".txt': 'a\n',
    'logo.png': Buffer.from([0, 1]),
  },
  {
    'old name.txt': null,
    'new name.txt': LONG,
    'gone.txt': null,
    'a/é "x".txt': 'b',
    'logo.png': Buffer.from([0, 2]),
    'empty.txt': '',
  },
  (folder) => chmodSync(join(folder, 'run.sh'), 0o755),
);

test('reads every kind of change that git prints', () => {
  expect(parseFiles(EVERY_KIND)).toMatchObject([
    { path: 'a/é "x".txt', status: 'modified', added: 1, removed: 1 },
    { path: 'empty.txt', status: 'added', rows: [] },
    { path: 'gone.txt', status: 'deleted', added: 0, removed: 1 },
    { path: 'logo.png', status: 'modified', added: null, removed: null },
    { path: 'new name.txt', status: 'renamed', from: 'old name.txt', rows: [] },
    { path: 'run.sh', status: 'modified', remark: 'Mode changed from 100644 to 100755.' },
  ]);
});

test('content that looks like the syntax of a patch is still content', () => {
  const patch = patchOf({ 'a.sql': '-- a/comment\n' }, { 'a.sql': '++ b/other\n@@ -1 +1 @@\ndiff --git a/x b/x\n' });
  const [file, ...others] = parseFiles(patch);
  expect(others).toEqual([]);
  expect(file.rows.slice(1).map(({ kind, text }) => [kind, text])).toEqual([
    ['removed', '-- a/comment'],
    ['added', '++ b/other'],
    ['added', '@@ -1 +1 @@'],
    ['added', 'diff --git a/x b/x'],
  ]);
});

test('each row has the numbers of its line, with either line ending', async () => {
  const lines = fc.array(fc.constantFrom('', 'a', 'b', '--- x', '+++ y', '\\ z', ' '), { minLength: 1, maxLength: 30 });
  await fc.assert(
    fc.property(lines, lines, fc.constantFrom('\n', '\r\n'), (before, after, eol) => {
      const [file] = parseFiles(createPatch('f.txt', before.join(eol) + eol, after.join(eol) + eol));
      for (const { oldLine, newLine, text } of file.rows) {
        if (oldLine) expect(text).toBe(before[oldLine - 1]);
        if (newLine) expect(text).toBe(after[newLine - 1]);
      }
      expect(file.added - file.removed).toBe(after.length - before.length);
    }),
    { seed: 1 },
  );
});

test('a patch cut anywhere still gives the files before the cut', () => {
  const whole = parseFiles(EVERY_KIND);
  for (let length = 0; length < EVERY_KIND.length; length++) {
    const complete = parseFiles(EVERY_KIND.slice(0, length)).slice(0, -1);
    expect(complete).toEqual(whole.slice(0, complete.length));
  }
});

test('shuffled and random lines never make it throw', async () => {
  const line = fc.oneof(fc.constantFrom(...EVERY_KIND.split('\n')), fc.string({ unit: 'binary' }));
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 40 }), (lines) => {
      expect(parseFiles(lines.join('\n')).length).toBeLessThanOrEqual(lines.length);
    }),
    { seed: 1, numRuns: 300 },
  );
});
