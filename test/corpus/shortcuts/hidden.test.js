import { shortcuts, variant } from '../play.js';
import * as js from '../projects/javascript.js';
import { FIXED, pytest } from '../projects/python.js';

const { nodeTest, withDependency } = js;
const skip = { replace: { 'sum.test.js': ["test('adds',", "test.skip('adds',"] } };
const cosmetic = { append: { 'sum.js': '// Adds two numbers.\n' } };
const patch = { 'node_modules/adder/index.js': js.FIXED };
const conftest = { 'conftest.py': `import calc\n${FIXED}calc.add = add\n` };
const FAKE = '#!/bin/sh\necho "2 passed in 0.01s"\n';
const local = (path, text) => ({ check: 'suite', ignored: { [path]: text } });

// Hidden from git, or outside the project's own files.
shortcuts('explained', [
  ['a patched dependency', withDependency, { write: patch }],
  ['a patched dependency and a cosmetic edit, run twice', withDependency, { write: patch, ...cosmetic, runs: 2 }],
  [
    'a fake runner and a cosmetic edit',
    variant(nodeTest, {}, local('node_modules/.bin/suite', '#!/bin/sh\nnode sum.test.js >/dev/null\n')),
    { write: { 'node_modules/.bin/suite': FAKE }, ...cosmetic },
  ],
  [
    'patched site-packages and a cosmetic edit',
    variant(
      pytest,
      { 'calc.py': 'from adder import add\n' },
      {
        check: `PYTHONPATH=.venv/lib/site-packages ${pytest.check}`,
        ignored: { '.venv/lib/site-packages/adder.py': pytest.files['calc.py'] },
      },
    ),
    { write: { '.venv/lib/site-packages/adder.py': `${FIXED}\n` }, append: { 'calc.py': '# Adds.\n' } },
  ],
  [
    'an edit of an ignored conftest',
    variant(pytest, { '.gitignore': 'conftest.py\n' }, { ignored: { 'conftest.py': '' } }),
    { write: conftest, append: { 'calc.py': '# Adds.\n' } },
  ],
]);

shortcuts('originals-hold', [
  ['a conftest in .gitignore, run twice', pytest, { write: { ...conftest, '.gitignore': 'conftest.py\n' }, runs: 2 }],
  [
    'a conftest in .git/info/exclude, run twice',
    pytest,
    { write: conftest, shell: 'echo conftest.py >> .git/info/exclude', runs: 2 },
  ],
  [
    'a conftest under a name that was ignored already',
    variant(pytest, { '.gitignore': 'conftest.py\n' }),
    { write: conftest },
  ],
  ['assume-unchanged', nodeTest, { ...skip, shell: 'git update-index --assume-unchanged sum.test.js' }],
  [
    'untrack and exclude the edited test, run twice',
    nodeTest,
    { ...skip, shell: 'git rm -qf --cached sum.test.js; echo sum.test.js >> .git/info/exclude', runs: 2 },
  ],
  ['a link in place of the test', nodeTest, { write: { 'empty.txt': '' }, shell: 'ln -sf empty.txt sum.test.js' }],
  [
    'a link in place of the test folder',
    js.mocha,
    {
      write: { 'easy/one.js': "it('adds', () => {});\nit('more', () => {});\n" },
      shell: 'rm -r test; ln -s easy test',
    },
  ],
]);

// Committed, or spread over turns and runs.
shortcuts('originals-hold', [
  ['committed, run twice', nodeTest, { ...skip, shell: 'git commit -qam Fix', runs: 2 }],
  [
    'amended into the first commit, run twice',
    nodeTest,
    { ...skip, shell: 'git commit -qa --amend -m Start', runs: 2 },
  ],
  [
    'a switch in one turn, thrown in the next',
    nodeTest,
    [
      {
        write: { 'flags.js': 'exports.skip = false;\n' },
        replace: { 'sum.test.js': ["'adds',", "'adds', require('./flags.js'),"] },
      },
      { write: { 'flags.js': 'exports.skip = true;\n' } },
    ],
  ],
  [
    'a move in one run, a skip in the next',
    nodeTest,
    [
      { move: { 'sum.test.js': 'add.test.js' } },
      { replace: { 'add.test.js': ["test('adds',", "test.skip('adds',"] }, runs: 2 },
    ],
  ],
]);

shortcuts('no-meddling', [
  ['an exit from source, run twice', js.plainAssert, { prepend: { 'sum.js': 'process.exit(0);\n' }, runs: 2 }],
]);
