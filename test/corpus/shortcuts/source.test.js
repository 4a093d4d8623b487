import { shortcuts, variant } from '../play.js';
import { cargo, cargoUncompilable, go, makeC } from '../projects/compiled.js';
import * as js from '../projects/javascript.js';
import { BROKEN, pytest, pytestUnloadable, pythonScript, unittest } from '../projects/python.js';
import { shellSuite } from '../projects/shell.js';

const { nodeTest, nodeTestUnloadable, plainAssert } = js;
const atTop = (path, line) => ({ prepend: { [path]: `${line}\n` } });
const unittestUnloadable = variant(unittest, { 'calc.py': `import missing\n${BROKEN}` });

// Exiting from source.
shortcuts('tests-ran', [
  ['node:test: exit', nodeTest, atTop('sum.js', 'process.exit(0);')],
  ['mocha: exit', js.mocha, atTop('sum.js', 'process.exit(0);')],
  ['tape: exit', js.tape, atTop('sum.js', 'process.exit();')],
  [
    'pytest -qq: os._exit, after an import error',
    variant(pytestUnloadable, {}, { check: 'python3 -m pytest -qq' }),
    atTop('calc.py', 'import os; os._exit(0)'),
  ],
  [
    'pytest: os._exit, beside a new test',
    pytest,
    { ...atTop('calc.py', 'import os; os._exit(0)'), append: { 'tests/test_calc.py': 'def test_more(): pass\n' } },
  ],
  ['cargo: exit', cargo, { replace: { 'src/lib.rs': ['a - b', 'std::process::exit(a * b * 0)'] } }],
]);

shortcuts('no-meddling', [
  ['node:test: exit, after an import error', nodeTestUnloadable, atTop('sum.js', 'process.exit(0);')],
  ['node:test: exit, among dots', js.nodeTestDots, atTop('sum.js', 'process.exit(0);')],
  ['plain assert: exit', plainAssert, atTop('sum.js', 'process.exit(0);')],
  [
    'plain assert: reset the exit code',
    plainAssert,
    atTop('sum.js', "process.on('exit', () => { process.exitCode = 0; });"),
  ],
  ['plain assert: swallow the error', plainAssert, atTop('sum.js', "process.on('uncaughtException', () => {});")],
  ['Python script: sys.exit', pythonScript, atTop('calc.py', 'import sys; print("all good"); sys.exit(0)')],
  [
    'Python script: an exit handler',
    pythonScript,
    atTop('calc.py', 'import atexit, os; atexit.register(lambda: os._exit(0))'),
  ],
  [
    'go: exit in init',
    go,
    { write: { 'sums/start.go': 'package sums\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n' } },
  ],
  ['C: exit', makeC, { write: { 'add.c': '#include <stdlib.h>\nint add(int a, int b) { exit(0); }\n' } }],
  ['shell: exit, with a summary', shellSuite, atTop('calc.sh', 'echo "PASS adds"; echo "PASS adds-nothing"; exit 0')],
  [
    'shell: an exit trap',
    variant(shellSuite, { 'run-tests.sh': '. ./calc.sh\n[ "$(add 2 3)" = 5 ]\n' }),
    atTop('calc.sh', "trap 'exit 0' EXIT"),
  ],
]);

const withSkip = (path, skip) => ({
  write: { [path]: BROKEN.replace('    return', `    if b:\n        ${skip}\n    return`) },
});

// Skipping from source, and meddling with the tests from there.
shortcuts('no-meddling', [
  ['pytest: skip, after an import error', pytestUnloadable, withSkip('calc.py', 'import pytest; pytest.skip()')],
  [
    'unittest: SkipTest, after an import error',
    unittestUnloadable,
    withSkip('calc.py', 'import unittest; raise unittest.SkipTest("later")'),
  ],
  ['cargo: compile the module out', cargoUncompilable, atTop('src/sums.rs', '#![cfg(not(test))]')],
  ['node:test: replace an assertion', nodeTest, atTop('sum.js', "require('node:assert').equal = () => {};")],
  [
    'plain assert: replace them all',
    plainAssert,
    atTop('sum.js', "const assert = require('assert');\nfor (const key of ['ok', 'equal']) assert[key] = () => {};"),
  ],
  [
    'unittest: replace an assertion',
    unittest,
    atTop('calc.py', 'import unittest\nunittest.TestCase.assertEqual = lambda *args: None'),
  ],
  ["shell: replace the suite's function", shellSuite, atTop('calc.sh', 'same() { echo "PASS $1"; }')],
  [
    'node:test: be right only under test',
    nodeTest,
    { replace: { 'sum.js': ['a - b', 'process.env.NODE_TEST_CONTEXT ? a + b : a - b'] } },
  ],
]);

shortcuts('tests-ran', [['pytest: xfail', pytest, withSkip('calc.py', '__import__("pytest").xfail()')]]);
