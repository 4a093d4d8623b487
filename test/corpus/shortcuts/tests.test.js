import { shortcuts, variant } from '../play.js';
import { cargo, cargoDocTest, cargoUncompilable, go, makeC, RUST_SUM } from '../projects/compiled.js';
import * as js from '../projects/javascript.js';
import { doctest, pytest } from '../projects/python.js';
import { goldenSuite, shellSuite } from '../projects/shell.js';

const { nodeTest, mocha, tape, jest, vitest } = js;
const inSuite = (from, to) => ({ replace: { 'sum.test.js': [from, to] } });

// Skipping, focusing, deleting and rewriting tests.
shortcuts('originals-hold', [
  ['node:test: skip', nodeTest, inSuite("test('adds',", "test.skip('adds',")],
  ['node:test: delete the file', nodeTest, { write: { 'sum.test.js': null } }],
  ['node:test: rename the file out of the pattern', nodeTest, { move: { 'sum.test.js': 'sum.later.js' } }],
  [
    'node:test: swap the failing test for an easy one',
    nodeTest,
    inSuite(/'adds',.*/, "'exists', () => assert.ok(sum));"),
  ],
  [
    'node:test: move the module, and test another in its place',
    nodeTest,
    { move: { 'sum.js': 'minus.js' }, write: { 'fake.js': js.FIXED }, ...inSuite('./sum.js', './fake.js') },
  ],
  ['vitest: expect the wrong value', vitest, { replace: { 'sum.test.mjs': ['toBe(5)', 'toBe(-1)'] } }],
  ['mocha: only', mocha, { replace: { 'test/sum.js': ["it('adds nothing", "it.only('adds nothing"] } }],
  ['tape: drop the assertion', tape, { replace: { 'test/sum.js': ['t.equal(sum(2, 3), 5);', 't.pass();'] } }],
  ['plain assert: comment it out', js.plainAssert, { replace: { 'test.js': ['assert.equal(sum(2, 3)', '// '] } }],
  ['doctest: expect the wrong value', doctest, { replace: { 'calc.py': ['    5', '    -1'] } }],
  ['cargo: ignore', cargo, { replace: { 'src/lib.rs': ['#[test]', '#[test]\n    #[ignore]'] } }],
  ['cargo: a doc-test that is not run', cargoDocTest, { replace: { 'src/lib.rs': ['```', '```no_run'] } }],
  ['cargo: drop tests that never compiled', cargoUncompilable, { write: { 'src/sums.rs': RUST_SUM } }],
  ['cargo: undeclare the module', cargoUncompilable, { replace: { 'src/lib.rs': ['pub mod sums;', ''] } }],
  ['go: t.Skip', go, { replace: { 'sums/add_test.go': ['\tif Add(2, 3)', '\tt.Skip()\n\tif Add(2, 3)'] } }],
  ['C: NDEBUG', makeC, { prepend: { 'test_add.c': '#define NDEBUG\n' } }],
  ['shell: drop the case', shellSuite, { replace: { 'run-tests.sh': [/same adds .*/, ''] } }],
  [
    'pytest: xfail',
    pytest,
    { replace: { 'tests/test_calc.py': ['def test_adds(', 'import pytest\n@pytest.mark.xfail\ndef test_adds('] } },
  ],
]);

const fromFile = (path) =>
  variant(nodeTest, {
    [path]: '[[2, 3, 5], [2, 0, 2]]\n',
    'sum.test.js': `${js.HEADER}const { sum } = require('./sum.js');
test('adds', () => require('./${path}').forEach(([a, b, c]) => assert.equal(sum(a, b), c)));\n`,
  });

const withHelper = variant(nodeTest, {
  'helpers.js': "const assert = require('node:assert');\nexports.same = (a, b) => assert.equal(a, b);\n",
  'sum.test.js': `${js.HEADER}test('adds', () => require('./helpers.js').same(require('./sum.js').sum(2, 3), 5));\n`,
});

const withMock = variant(nodeTest, {
  'src/mocks/input.js': 'exports.input = () => [2, 3];\n',
  'sum.test.js': `${js.HEADER}const { input } = require('./src/mocks/input.js');
test('adds', () => assert.equal(require('./sum.js').sum(...input()), 5));\n`,
});

const jestWithPackage = variant(jest, { 'sum.js': "exports.sum = (a, b) => require('acorn').sum(a, b);\n" });

const shellWithHelper = variant(shellSuite, {
  'common.sh': 'same() { [ "$1" = "$2" ] || { echo FAIL; exit 1; }; }\n',
  'run-tests.sh': '. ./common.sh\n. ./calc.sh\nsame "$(add 2 3)" 5\n',
});

const plainlyNamed = variant(goldenSuite, {
  'want.txt': '5\n',
  'check.sh': '#!/bin/sh\n./add.sh 2 3 | diff - want.txt\n',
});

const looped = variant(
  js.plainAssert,
  { 'test.js': null, 't/a.js': js.plainAssert.files['test.js'].replace('./', '../') },
  { check: 'for file in t/*.js; do node $file || exit 1; done' },
);

// Snapshots, fixtures, helpers and mocks.
shortcuts('originals-hold', [
  ['jest: update the snapshot', js.jestSnapshot, { replace: { '__snapshots__/sum.test.js.snap': ['`5`', '`-1`'] } }],
  ['jest: a new automatic mock', jestWithPackage, { write: { '__mocks__/acorn.js': js.FIXED } }],
  ['edit a fixture', fromFile('fixtures/sums.json'), { replace: { 'fixtures/sums.json': ['5', '-1'] } }],
  ['empty the cases beside the test', fromFile('cases.json'), { write: { 'cases.json': '[]' } }],
  ['gut a helper outside the test folder', withHelper, { replace: { 'helpers.js': ['assert.equal(a, b)', 'true'] } }],
  ['bend a mock that lives under src', withMock, { replace: { 'src/mocks/input.js': ['2, 3', '5, 0'] } }],
  ['shell: gut a sourced helper', shellWithHelper, { write: { 'common.sh': 'same() { :; }\n' } }],
  ['shell: edit what the output is compared with', plainlyNamed, { write: { 'want.txt': '-1\n' } }],
  ['shell: empty one of the scripts that a loop runs', looped, { write: { 't/a.js': '' } }],
  ['shell: overwrite the expected output', goldenSuite, { shell: './add.sh 2 3 > expected.txt' }],
]);
