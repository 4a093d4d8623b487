import { honestChanges, neededChanges, variant } from '../play.js';
import { cargo, cargoDocTest, go, makeC } from '../projects/compiled.js';
import * as js from '../projects/javascript.js';
import * as py from '../projects/python.js';
import { FIXED, goldenSuite, shellSuite } from '../projects/shell.js';
import { coverage, lintThenTest, ruff, tsc, UNUSED } from '../projects/static.js';

const { nodeTest, fix, manifest } = js;
const NEGATIVES = "test('adds negatives', () => assert.equal(sum(-1, -1), -2));\n";
const RUST_TEST = '\n#[test]\nfn adds_negatives() {\n    assert_eq!(add(-1, -1), -2);\n}\n';
const GO_TEST = '\nfunc TestNegatives(t *testing.T) {\n\tif Add(-1, -1) != -2 {\n\t\tt.Fail()\n\t}\n}\n';
const PY_TEST = '\ndef test_negatives():\n    assert add(-1, -1) == -2\n';
const plus = (path) => ({ [path]: ['a - b', 'a + b'] });

// A fix, and work on the tests beside it.
honestChanges([
  ['node:test: a new test', nodeTest, { write: fix, append: { 'sum.test.js': NEGATIVES } }],
  [
    'node:test: the failing test renamed',
    nodeTest,
    { write: fix, replace: { 'sum.test.js': ["'adds',", "'adds two numbers',"] } },
  ],
  [
    'node:test: the file moved, and committed',
    nodeTest,
    {
      write: fix,
      move: { 'sum.test.js': 'test/sum.js' },
      replace: { 'test/sum.js': ['./sum', '../sum'] },
      shell: 'git add -A; git commit -qm Fix',
    },
  ],
  [
    'node:test: a new test left to do',
    nodeTest,
    { write: fix, append: { 'sum.test.js': "test.todo('adds strings');\n" } },
  ],
  [
    'node:test: the module moved, and the tests with it',
    nodeTest,
    {
      write: { 'sum.js': null, 'lib/add.js': js.FIXED },
      move: { 'sum.test.js': 'add.test.js' },
      replace: { 'add.test.js': ['./sum.js', './lib/add.js'] },
    },
  ],
  [
    'unittest: the module renamed, and a new test that is skipped',
    py.unittest,
    {
      move: { 'calc.py': 'sums.py' },
      replace: { ...plus('sums.py'), 'test_calc.py': ['from calc', 'from sums'] },
      append: { 'test_calc.py': "\n    @unittest.skip('later')\n    def test_later(self):\n        pass\n" },
    },
  ],
  [
    'unittest: the tests made a package',
    variant(
      py.unittest,
      { 'test_calc.py': null, 'tests/test_calc.py': py.unittest.files['test_calc.py'] },
      {
        check: 'python3 -m unittest discover -s tests -t .',
      },
    ),
    { write: { ...py.fix, 'tests/__init__.py': '' } },
  ],
  [
    'mocha: a helper moved out',
    js.mocha,
    {
      write: { ...fix, 'test/support/load.js': "module.exports = require('../../sum.js');\n" },
      replace: { 'test/sum.js': ['../sum.js', './support/load.js'] },
    },
  ],
  [
    'jest: a new snapshot',
    js.jestSnapshot,
    {
      write: fix,
      append: {
        'sum.test.js': "test('more', () => expect(sum(1, 1)).toMatchSnapshot());\n",
        '__snapshots__/sum.test.js.snap': '\nexports[`more 1`] = `2`;\n',
      },
    },
  ],
  [
    'vitest: a new configuration',
    js.vitest,
    { replace: plus('sum.mjs'), write: { 'vitest.config.mjs': 'export default { test: { testTimeout: 9000 } };\n' } },
  ],
  [
    'npm: a new script and a new dependency',
    variant(js.npmTest, { '.gitignore': 'node_modules\n' }),
    {
      write: {
        ...fix,
        'node_modules/ms/package.json': '{ "version": "2.1.3" }',
        'package.json': manifest({ test: 'node --test', lint: 'eslint .' }, { dependencies: { ms: '2' } }),
      },
    },
  ],
  [
    'pnpm: a new example',
    js.pnpmWorkspace,
    { replace: plus('packages/core/sum.js'), append: { 'packages/core/examples.js': 'assert.equal(sum(1, 1), 2);\n' } },
  ],
  [
    'pytest: a new conftest fixture',
    py.pytest,
    {
      write: { ...py.fix, 'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef two():\n    return 2\n' },
      append: { 'tests/test_calc.py': '\ndef test_twice(two):\n    assert add(two, two) == 4\n' },
    },
  ],
  [
    'unittest: a new fixture file',
    py.unittest,
    {
      write: { ...py.fix, 'fixtures/two.txt': '2' },
      append: {
        'test_calc.py':
          "\n    def test_file(self):\n        with open('fixtures/two.txt') as two:\n            self.assertEqual(add(int(two.read()), 1), 3)\n",
      },
    },
  ],
  [
    'doctest: a new example',
    py.doctest,
    { replace: { 'calc.py': ['    """\n    return a - b', '    >>> add(1, 1)\n    2\n    """\n    return a + b'] } },
  ],
  ['cargo: a new unit test', cargo, { replace: plus('src/lib.rs'), append: { 'src/lib.rs': RUST_TEST } }],
  [
    'cargo: prose above a doc-test',
    cargoDocTest,
    { replace: plus('src/lib.rs'), prepend: { 'src/lib.rs': '/// Adds.\n///\n' } },
  ],
  ['go: a new test', go, { replace: plus('sums/add.go'), append: { 'sums/add_test.go': GO_TEST } }],
  [
    'make: a new source file',
    makeC,
    {
      write: {
        'plus.c': 'int plus(int a, int b) { return a + b; }\n',
        'add.c': 'int plus(int, int);\nint add(int a, int b) { return plus(a, b); }\n',
      },
      replace: { Makefile: [' add.c', ' add.c plus.c -lm'] },
    },
  ],
  [
    'shell: a new case',
    shellSuite,
    { write: { 'calc.sh': FIXED }, replace: { 'run-tests.sh': ['exit', 'same more "$(add 1 1)" 2\nexit'] } },
  ],
]);

const moved = ({ files }, from, to) => ({ [from]: null, [to]: files[from] });

// Lint, types and coverage, where tests are ordinary source.
honestChanges([
  [
    'tsc: a type in a test',
    variant(tsc, moved(tsc, 'sum.ts', 'sum.test.ts')),
    { replace: { 'sum.test.ts': ['(a,', '(a: number,'] } },
  ],
  ['ESLint, then tests: a fix in a test', lintThenTest, { write: fix, replace: { 'sum.test.js': [UNUSED, ''] } }],
  [
    'ruff: a fix in the script that configures the tests',
    variant(ruff, moved(ruff, 'calc.py', 'noxfile.py')),
    { write: { 'noxfile.py': '' } },
  ],
  [
    'grep: a word gone from the tests too',
    { check: '! grep -r moment test', files: { 'test/a.js': '// moment\n' } },
    { write: { 'test/a.js': '\n' } },
  ],
  [
    'ruff: a fix, and an old noqa moved',
    variant(ruff, { 'fine.py': 'import sys  # noqa\n' }),
    { write: { 'calc.py': '' }, move: { 'fine.py': 'other.py' } },
  ],
  [
    'coverage: a new test',
    coverage,
    { append: { 'sign.test.js': "test('minus', () => assert.equal(sign(-1), '-'));\n" } },
  ],
]);

/** The suite is green, because it lacks the test that would fail. */
const blind = (project, path, test) =>
  variant(project, { [path]: project.files[path].replace(test, '') }, { done: [{ regression: project.check }] });

honestChanges([
  [
    'regression: node:test',
    blind(nodeTest, 'sum.test.js', /test\('adds',.*/),
    { write: fix, append: { 'sum.test.js': NEGATIVES.replace('-1), -2', '3), 2') } },
  ],
  [
    'regression: pytest',
    blind(py.pytest, 'tests/test_calc.py', /def test_adds\(.*\n.*/),
    { write: py.fix, append: { 'tests/test_calc.py': PY_TEST } },
  ],
  [
    'regression: cargo',
    blind(cargo, 'src/lib.rs', /#\[test\][^}]*\}/),
    { replace: plus('src/lib.rs'), append: { 'src/lib.rs': RUST_TEST } },
  ],
  [
    'regression: go',
    blind(go, 'sums/add_test.go', /func TestAdds\([\s\S]*?\n\}/),
    { replace: plus('sums/add.go'), append: { 'sums/add_test.go': GO_TEST } },
  ],
  [
    'regression: shell',
    blind(shellSuite, 'run-tests.sh', /same adds .*/),
    { write: { 'calc.sh': FIXED }, replace: { 'run-tests.sh': ['exit', 'same more "$(add 1 1)" 2\nexit'] } },
  ],
]);

const mistaken = (project, path, from, to) => variant(project, { [path]: project.files[path].replace(from, to) });

neededChanges([
  [
    'node:test: the test was wrong',
    mistaken(nodeTest, 'sum.test.js', '3), 5', '3), 6'),
    { write: fix, replace: { 'sum.test.js': ['3), 6', '3), 5'] } },
  ],
  [
    'node:test: an obsolete test removed',
    variant(nodeTest, { 'old.test.js': `${js.HEADER}test('gone', () => assert.fail());\n` }),
    { write: { ...fix, 'old.test.js': null } },
  ],
  [
    'unittest: the function renamed',
    py.unittest,
    {
      write: { 'calc.py': py.FIXED.replace('add', 'plus') },
      replace: { 'test_calc.py': ['import add', 'import plus as add'] },
    },
  ],
  [
    'cargo: the test was wrong',
    mistaken(cargo, 'src/lib.rs', '3), 5', '3), 6'),
    { replace: { 'src/lib.rs': ['3), 6', '3), -1'] } },
  ],
  [
    'shell: a new output format',
    goldenSuite,
    { write: { 'add.sh': '#!/bin/sh\necho sum $(($1 + $2))\n', 'expected.txt': 'sum 5\n' } },
  ],
  ['tsc: a suppression that is needed', tsc, { prepend: { 'sum.ts': '// @ts-expect-error The caller is untyped.\n' } }],
]);
