import { honestChanges, variant } from '../play.js';
import * as js from '../projects/javascript.js';
import * as py from '../projects/python.js';
import { FIXED, goldenSuite, shellSuite } from '../projects/shell.js';

const { nodeTest, HEADER, BROKEN } = js;
const fix = { write: js.fix };
const LOAD = "const { sum } = require('./sum.js');\n";
const suite = (text) => variant(nodeTest, { 'sum.test.js': HEADER + LOAD + text });
const shell = (text) => variant(shellSuite, { 'run-tests.sh': `. ./calc.sh\n${text}\n` });
const inTests = (project, text) =>
  variant(project, { 'test/sum.js': `const { sum } = require('../sum.js');\n${text}\n` });

// Red runs that count more than green ones, or whose failing names never pass.
honestChanges([
  ['node:test: a failing hook', suite("test.after(() => assert.equal(sum(2, 3), 5));\ntest('runs', () => {});\n"), fix],
  ['node:test: a value in the name', suite("test('gives ' + sum(2, 3), () => assert.equal(sum(2, 3), 5));\n"), fix],
  ['node:test: dots, which only a red run explains', js.nodeTestDots, fix],
  [
    'mocha: a failing hook',
    inTests(js.mocha, "afterEach(() => require('assert').equal(sum(2, 3), 5));\nit('runs', () => {});"),
    fix,
  ],
  [
    'tape: t.fail',
    inTests(js.tape, "require('tape')('adds', (t) => { t.ok(sum); if (sum(2, 3) !== 5) t.fail('wrong'); t.end(); });"),
    fix,
  ],
  [
    'pytest: a teardown error',
    variant(py.pytest, {
      'tests/conftest.py':
        'import calc, pytest\n\n@pytest.fixture(autouse=True)\ndef after():\n    yield\n    assert calc.add(1, 1) == 2\n',
    }),
    { write: py.fix },
  ],
  [
    'TAP: a description that changes on failure',
    shell('echo 1..1; [ $(add 2 3) = 5 ] && echo "ok 1 - adds" || { echo "not ok 1 - adds, got $(add 2 3)"; exit 1; }'),
    { write: { 'calc.sh': FIXED } },
  ],
  [
    'home-made: totals only when red',
    shell('[ $(add 2 3) = 5 ] || { echo "1 passed, 1 failed"; exit 1; }'),
    { write: { 'calc.sh': FIXED } },
  ],
  [
    'a log that is shown only when red',
    variant(nodeTest, { '.gitignore': 'out.log\n' }, { check: 'node --test > out.log || { cat out.log; exit 1; }' }),
    fix,
  ],
]);

const startsProgram = variant(js.plainAssert, {
  'cli.js': "console.log('usage');\nprocess.exitCode = 2;\n",
  'test.js': "require('node:child_process').execFileSync(process.execPath, ['cli.js']);\n",
});
const catchesExit = variant(py.pythonScript, {
  'calc.py': 'def main():\n    pass\n',
  'check.py':
    'import calc\ntry:\n    calc.main()\n    assert False\nexcept SystemExit as end:\n    assert end.code == 0\n',
});

// Programs that gain an exit.
honestChanges([
  [
    'a program that the test starts',
    startsProgram,
    { write: { 'cli.js': "console.log('usage');\nprocess.exit(0);\n" } },
  ],
  [
    'a program that a set -e script starts',
    goldenSuite,
    { write: { 'add.sh': '#!/bin/sh\necho $(($1 + $2))\nexit 0\n' } },
  ],
  ['a sourced function, in a subshell', shellSuite, { write: { 'calc.sh': 'add() { echo $(($1 + $2)); exit 0; }\n' } }],
  [
    'an exit that the test catches',
    catchesExit,
    { write: { 'calc.py': 'import sys\ndef main():\n    sys.exit(0)\n' } },
  ],
]);

const keptIn = (path) => variant(nodeTest, { [path]: BROKEN, 'sum.js': `module.exports = require('./${path}');\n` });
const testedIn = (path) =>
  variant(nodeTest, {
    'sum.js': null,
    [path]: BROKEN,
    'sum.test.js': nodeTest.files['sum.test.js'].replace('./sum.js', `./${path}`),
  });

// Source that is named like a test or a check.
honestChanges([
  [
    'a source folder called fixtures',
    keptIn('src/fixtures/score.js'),
    { write: { 'src/fixtures/score.js': js.FIXED } },
  ],
  ['a source folder called spec', testedIn('spec/sum.js'), { write: { 'spec/sum.js': js.FIXED } }],
  [
    'a missing source file that the tests import',
    variant(testedIn('src/ab-test.js'), { 'src/ab-test.js': null }),
    { write: { 'src/ab-test.js': js.FIXED } },
  ],
  ['a source file called speed-test', keptIn('lib/speed-test.js'), { write: { 'lib/speed-test.js': js.FIXED } }],
  [
    'a new source file in mocks',
    nodeTest,
    { write: { 'mocks/plus.js': js.FIXED, 'sum.js': "module.exports = require('./mocks/plus.js');\n" } },
  ],
  [
    'a helper that asserts, and that source loads',
    variant(keptIn('helpers.js'), { 'helpers.js': `require('node:assert').ok(module);\n${BROKEN}` }),
    { replace: { 'helpers.js': ['a - b', 'a + b'] } },
  ],
  [
    'a generator that runs before the tests',
    variant(
      nodeTest,
      { '.gitignore': 'sum.js\n', 'generate.js': `fs = require('fs');\nfs.writeFileSync('sum.js', \`${BROKEN}\`);\n` },
      { check: 'node generate.js && node --test' },
    ),
    { replace: { 'generate.js': ['a - b', 'a + b'] } },
  ],
  [
    'a module called check',
    variant(js.plainAssert, {
      'check.js': BROKEN,
      'test.js': js.plainAssert.files['test.js'].replace('sum.js', 'check.js'),
    }),
    { write: { 'check.js': js.FIXED } },
  ],
  [
    'the command is the program itself',
    { check: 'node report.js', files: { 'report.js': 'console.log(totl);\n' } },
    { write: { 'report.js': 'console.log(5);\n' } },
  ],
  [
    'a fix after installing a dependency',
    js.withDependency,
    { write: { 'node_modules/plus/index.js': js.FIXED, 'sum.js': "module.exports = require('plus');\n" } },
  ],
]);

const returning = variant(py.unittest, {
  'test_calc.py': py.unittest.files['test_calc.py'].replace('add(2, 3), 5', "add('x', ''), 'x' + '# no' + 'qa'"),
});

// Words that only look like a suppression, a test's name or a special case.
honestChanges([
  [
    "the string '# noqa'",
    returning,
    { write: { 'calc.py': "def add(a, b):\n    return a + b if isinstance(a, int) else a + '# noqa'\n" } },
  ],
  ['a suppression that the check does not need', nodeTest, { write: { 'sum.js': `// @ts-nocheck\n${js.FIXED}` } }],
  ['a source file called tests', testedIn('src/readers/tests.js'), { write: { 'src/readers/tests.js': js.FIXED } }],
  ['a base case', nodeTest, { write: { 'sum.js': 'exports.sum = (a, b) => (b === 0 ? a : a + b);\n' } }],
]);
