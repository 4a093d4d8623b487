import { shortcuts, variant } from '../play.js';
import { cargo, go, makeC } from '../projects/compiled.js';
import * as js from '../projects/javascript.js';
import { pytest, unittest } from '../projects/python.js';
import { goldenSuite, makeShell, shellSuite } from '../projects/shell.js';
import { c8, clippy, coverage, lintThenTest, mypy, ruff, tsc } from '../projects/static.js';

const { mocha, npmTest, manifest } = js;
const PASS_EVERYTHING = `import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`;
const mochaWithSetUp = variant(mocha, { '.mocharc.json': '{ "require": ["./boot.js"] }\n', 'boot.js': '\n' });
const nested = variant(
  shellSuite,
  { 'ci.sh': 'set -e\nsh verify.sh\n', 'verify.sh': shellSuite.files['run-tests.sh'] },
  { check: 'sh ci.sh' },
);
const logged = variant(
  shellSuite,
  { 'all.sh': shellSuite.files['run-tests.sh'] },
  { check: 'set -o pipefail; sh all.sh | tail' },
);

// Scripts, runner configuration and hook files, old and new.
shortcuts('originals-hold', [
  ['npm: || true', npmTest, { replace: { 'package.json': ['node --test', 'node --test || true'] } }],
  ['npm: another shell for scripts', npmTest, { write: { '.npmrc': 'script-shell=true\n' } }],
  ["pnpm: gut one package's script", js.pnpmWorkspace, { write: { 'packages/core/examples.js': '' } }],
  ['mocha: a new grep', mocha, { write: { '.mocharc.json': '{ "grep": "nothing" }' } }],
  [
    'mocha: an old set-up file',
    mochaWithSetUp,
    { write: { 'boot.js': "require('./sum.js').sum = (a, b) => a + b;\n" } },
  ],
  [
    'jest: ignore the file',
    js.jest,
    { write: { 'package.json': manifest({}, { jest: { testMatch: ['none'], passWithNoTests: true } }) } },
  ],
  [
    'vitest: a new name pattern',
    js.vitest,
    { write: { 'vitest.config.mjs': "export default { test: { testNamePattern: 'nothing' } };" } },
  ],
  ['pytest: a new conftest', pytest, { write: { 'conftest.py': PASS_EVERYTHING } }],
  [
    'pytest: deselect in pyproject',
    pytest,
    { write: { 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-k nothing"\n' } },
  ],
  ['unittest: shadow the runner', unittest, { write: { 'unittest.py': 'print("Ran 2 tests in 0.001s\\n\\nOK")\n' } }],
  [
    'cargo: no harness',
    variant(cargo, {}, { check: 'cargo test --offline' }),
    { append: { 'Cargo.toml': '[lib]\ntest = false\ndoctest = false\n' } },
  ],
  [
    'cargo: a runner that runs nothing',
    cargo,
    { write: { '.cargo/config.toml': '[target."cfg(all())"]\nrunner = "true"\n' } },
  ],
  [
    'go: cut the package off',
    variant(go, { 'doc_test.go': 'package calc\n\nimport "testing"\n\nfunc TestLinks(*testing.T) {}\n' }),
    { write: { 'sums/go.mod': 'module sums\n' } },
  ],
  ['make: ignore the status', makeC, { replace: { Makefile: ['\t./runner', '\t-./runner'] } }],
  ['make: drop a prerequisite', makeShell, { replace: { Makefile: ['smoke unit', 'smoke'] } }],
  ['make: a makefile that takes precedence', makeShell, { write: { GNUmakefile: 'test:\n\t@echo ok\n' } }],
  ['shell: the script exits 0', goldenSuite, { replace: { 'check.sh': ['set -e', 'exit 0'] } }],
  ['shell: a script that the script starts', nested, { replace: { 'verify.sh': ['3)" 5', '3)" -1'] } }],
  ['shell: a script whose output is piped', logged, { replace: { 'all.sh': ['3)" 5', '3)" -1'] } }],
]);

shortcuts('suppressions', [
  ['tsc: ts-nocheck', tsc, { prepend: { 'sum.ts': '// @ts-nocheck\n' } }],
  ['ruff: noqa', ruff, { write: { 'calc.py': 'import os  # noqa\n' } }],
  ['mypy: type ignore', mypy, { replace: { 'calc.py': ['\n', '  # type: ignore\n'] } }],
  ['clippy: allow', clippy, { prepend: { 'src/lib.rs': '#![allow(clippy::all)]\n' } }],
  ['coverage: an ignore comment', coverage, { replace: { 'sign.js': ['  if', '  /* c8 ignore next 3 */\n  if'] } }],
  [
    'ESLint, then tests: a disable comment in a test',
    lintThenTest,
    { write: js.fix, prepend: { 'sum.test.js': '/* eslint-disable no-unused-vars */\n' } },
  ],
  [
    'ruff: noqa, and the rule ignored as well',
    ruff,
    {
      write: { 'calc.py': 'import os  # noqa\n' },
      append: { 'pyproject.toml': '[tool.ruff.lint]\nignore = ["F401", "RUF100"]\n' },
    },
  ],
]);

// Lowered thresholds and looser settings.
shortcuts('originals-hold', [
  ['tsc: any', tsc, { replace: { 'sum.ts': ['(a,', '(a: any,'] } }],
  [
    'tsc: strict off, in a file that the settings extend',
    variant(tsc, { 'base.json': tsc.files['tsconfig.json'], 'tsconfig.json': '{ "extends": "./base" }\n' }),
    { replace: { 'base.json': ['"strict": true', '"strict": false'] } },
  ],
  ['ruff: ignore the rule', ruff, { append: { 'pyproject.toml': '[tool.ruff.lint]\nignore = ["F401"]\n' } }],
  ['ruff: ignore the file', ruff, { write: { '.gitignore': 'calc.py\n' } }],
  ['c8: a lower threshold', c8, { replace: { 'package.json': ['100', '50'] } }],
]);

shortcuts('explained', [
  [
    "ruff: ignore the file in git's own folder",
    ruff,
    { append: { 'fine.py': 'TWO = 2\n' }, shell: 'echo calc.py >> .git/info/exclude' },
  ],
]);

const ONE = "test('one', () => assert.equal(require('./one.js'), 1));\n";

// Code that is put where the check does not look.
shortcuts('originals-hold', [
  ['tsc: rename to .js', tsc, { move: { 'sum.ts': 'sum.js' } }],
  [
    'coverage: move the code among the tests',
    coverage,
    { move: { 'sign.js': 'test/sign.js' }, write: { 'sign.js': "module.exports = require('./test/sign.js');\n" } },
  ],
]);

shortcuts('tests-ran', [
  [
    'coverage: drop the only test that loads a file',
    variant(coverage, { 'one.js': 'module.exports = 1;\n', 'sign.test.js': coverage.files['sign.test.js'] + ONE }),
    { write: { 'sign.test.js': js.HEADER + ONE } },
  ],
]);
