// A worktree works as the person's folder does, with no `setup`, and its tests read its own source.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { BROKEN, FIXED, fix, SUITE } from '../../core/engine/project.js';
import { readText, writeFiles } from '../../support/scratch.js';
import { scriptedLoop } from '../../support/scripted-loop.js';
import { needs } from '../../support/toolchains.js';
import { DONE, NOT_DONE } from './person.js';

const inWorktree = { worktree: true, land: 'apply', caps: { turns: 1 } };

test.each([
  ['an installed package', "require('helper');", { 'node_modules/helper/index.js': '' }],
  ['the ignored .env', "process.loadEnvFile('.env');", { '.env': 'MODE=test\n' }],
])('tests that need %s pass in a worktree', async (_, line, ignored) => {
  const { folder, run } = scriptedLoop({
    files: { '.gitignore': 'node_modules/\n.env\n', 'sum.js': BROKEN, 'sum.test.js': `${line}\n${SUITE}` },
    done: ['node --test'],
    turns: [fix],
    ...inWorktree,
  });
  writeFiles(folder, ignored);
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 1 });
  expect(readText(folder, 'sum.js')).toBe(FIXED);
});

test.each(['relative', 'absolute'])("a workspace's %s link leads to the worktree's own package", async (kind) => {
  const { folder, run } = scriptedLoop({
    files: {
      '.gitignore': 'node_modules/\n',
      'package.json': JSON.stringify({ workspaces: ['packages/*'] }),
      'packages/sum/package.json': JSON.stringify({ name: 'sum' }),
      'packages/sum/index.js': BROKEN,
      'sum.test.js': SUITE.replace('./sum.js', 'sum'),
    },
    done: ['node --test'],
    turns: [{ write: { 'packages/sum/index.js': FIXED } }],
    ...inWorktree,
  });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(kind === 'relative' ? '..' : folder, 'packages/sum'), join(folder, 'node_modules/sum'));
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 1 });
});

const ADDS = 'def add(a, b):\n    return a + b\n';
const SUBTRACTS = ADDS.replace('+', '-');

/** A `src/` layout with an activated virtual environment, and the path file that `pip install -e .` leaves in it. */
function editableInstall(context, source, write) {
  needs(context, 'python');
  const loop = scriptedLoop({
    files: {
      '.gitignore': '.venv/\n__pycache__/\n',
      'pyproject.toml': '[project]\nname = "calc"\nversion = "1.0"\n',
      'src/calc/__init__.py': source,
      'tests/test_calc.py': `import unittest
from calc import add

class Add(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(2, 3), 5)
`,
    },
    done: ['python -m unittest discover -s tests', { file: 'NOTES.md' }],
    turns: [{ write: { 'src/calc/__init__.py': write, 'NOTES.md': 'Reworked add.\n' } }],
    ...inWorktree,
  });
  const venv = join(loop.folder, '.venv');
  execaSync('python3', ['-m', 'venv', '--without-pip', venv]);
  const packages = execaSync(join(venv, 'bin/python'), ['-c', 'import site; print(site.getsitepackages()[0])']).stdout;
  writeFiles(packages, { '__editable__.calc-1.0.pth': `${join(loop.folder, 'src')}\n` });
  Object.assign(loop.donewhen.env, { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${loop.donewhen.env.PATH}` });
  return loop;
}

test('with an editable install, a function that the maker breaks in a worktree is seen to be broken', async (context) => {
  const { folder, run } = editableInstall(context, ADDS, SUBTRACTS);
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ ...NOT_DONE, turns: 1 });
  expect(readText(folder, 'src/calc/__init__.py')).toBe(ADDS);
});

test('with an editable install, a fix in a worktree is seen to work', async (context) => {
  const { folder, run } = editableInstall(context, SUBTRACTS, ADDS);
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ ...DONE, turns: 1 });
  expect(readText(folder, 'src/calc/__init__.py')).toBe(ADDS);
});
