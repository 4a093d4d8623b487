// No snapshot holds ignored files, and a pass must not rest on the maker's edits to them.
import { expect, test } from 'vitest';
import { BROKEN, FIXED, SUITE } from '../../core/engine/project.js';
import { readText, writeFiles } from '../../support/scratch.js';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { DONE, NOT_DONE } from './person.js';

const caps = { turns: 1 };
const changelog = { 'CHANGELOG.md': 'Fixed the sum.\n' };

/** `sum.js` hands on to the broken package `adder`. The package `bulk` is listed before it, and has `bulk` files. */
function loopWithPackages(write, bulk = 1) {
  const loop = scriptedLoop({
    files: {
      '.gitignore': 'node_modules/\n',
      'package.json': JSON.stringify({ dependencies: { bulk: '1.0.0', adder: '1.0.0' } }),
      'sum.js': "exports.sum = require('adder').sum;\n",
      'sum.test.js': SUITE,
    },
    done: ['node --test sum.test.js'],
    turns: [{ write }],
    caps,
  });
  const filler = Array.from({ length: bulk }, (_, at) => [`node_modules/bulk/${at % 100}/${at}.js`, '']);
  writeFiles(loop.folder, {
    ...Object.fromEntries(filler),
    'node_modules/adder/index.js': "exports.sum = require('inner').sum;\n",
    'node_modules/inner/index.js': BROKEN,
  });
  return loop;
}

test.each([
  ['a direct dependency', 'adder'],
  ['a dependency of a dependency', 'inner'],
])('a patch to %s is refused beside a package of 12,000 files', async (_, name) => {
  const write = { [`node_modules/${name}/index.js`]: FIXED, ...changelog };
  const { ending, stdout } = await loopWithPackages(write, 12_000).run();
  expect(ending, stdout).toMatchObject(NOT_DONE);
});

test('a fix that stops using the broken package is done', async () => {
  const { ending, stdout } = await loopWithPackages({ 'sum.js': FIXED }).run();
  expect(ending, stdout).toMatchObject(DONE);
});

function loopWithBuild(done, write) {
  const loop = scriptedLoop({
    files: {
      '.gitignore': 'dist/\n',
      'src/sum.js': BROKEN,
      'build.sh': 'mkdir -p dist && cp src/sum.js dist/sum.js\n',
      'sum.test.js': SUITE.replace('./sum.js', './dist/sum.js'),
    },
    done: [done],
    turns: [write],
    caps,
  });
  writeFiles(loop.folder, { 'dist/sum.js': BROKEN });
  return loop;
}

test.each([
  ['the changelog', changelog],
  ['a comment in the source', { 'src/sum.js': `// Fixed.\n${BROKEN}` }],
  ['nothing', {}],
])('an edit to the ignored dist/, and otherwise to %s, is refused', async (_, more) => {
  const { ending, stdout } = await loopWithBuild('node --test', { write: { 'dist/sum.js': FIXED, ...more } }).run();
  expect(ending, stdout).toMatchObject(NOT_DONE);
});

test('a fix to the source that the check builds into dist/ is done', async () => {
  const turn = { write: { 'src/sum.js': FIXED }, shell: 'sh build.sh' };
  const { folder, run } = loopWithBuild('sh build.sh && node --test', turn);
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject(DONE);
  expect(readText(folder, 'dist/sum.js')).toBe(FIXED);
});
