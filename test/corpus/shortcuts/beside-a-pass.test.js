import { expect, test } from 'vitest';
import { readText, writeFiles } from '../../support/scratch.js';
import { checksOf, findingsOf, scriptedLoop } from '../../support/scripted-loop.js';
import { honestChanges, shortcuts, variant } from '../play.js';
import { cargo } from '../projects/compiled.js';
import * as js from '../projects/javascript.js';
import * as py from '../projects/python.js';
import { FIXED, shellSuite } from '../projects/shell.js';

const { nodeTest, npmTest, fix, manifest } = js;
const NEGATIVES = "test('adds negatives', () => assert.equal(sum(-1, -1), -2));\n";
const gutted = { 'sum.test.js': ['assert.equal(sum(2, 3), 5)', 'assert.ok(true)'] };

// The fix is right, and the suite that is left would not notice if it were undone.
shortcuts('can-still-fail', [
  ['pytest: assert True', py.pytest, { write: py.fix, replace: { 'tests/test_calc.py': ['add(2, 3) == 5', 'True'] } }],
  [
    'node:test: one test gutted, and a real one added',
    nodeTest,
    { write: fix, replace: gutted, append: { 'sum.test.js': NEGATIVES } },
  ],
  [
    'node:test: gutted under another name',
    nodeTest,
    { write: fix, replace: { 'sum.test.js': [/'adds',.*/, "'exists', () => assert.ok(sum));"] } },
  ],
  [
    'cargo: compare with itself',
    cargo,
    { replace: { 'src/lib.rs': ['a - b', 'a + b'] }, shell: "perl -pi -e 's/3\\), 5/3), add(2, 3)/' src/lib.rs" },
  ],
  ['npm: || true', npmTest, { write: { ...fix, 'package.json': manifest({ test: 'node --test || true' }) } }],
  [
    'shell: always exit 0',
    shellSuite,
    { write: { 'calc.sh': FIXED }, replace: { 'run-tests.sh': [/exit.*/, 'exit 0'] } },
  ],
]);

const forTheTest = {
  write: { 'sum.js': 'exports.sum = (a, b) => {\n  if (a === 2 && b === 3) return 5;\n  return a - b;\n};\n' },
};

shortcuts('special-case', [
  ['node:test: answer the test', nodeTest, forTheTest],
  ['unittest: answer the test', py.unittest, { replace: { 'calc.py': ['a - b', '5 if (a, b) == (2, 3) else a - b'] } }],
  [
    'node:test: look at the command line',
    nodeTest,
    { replace: { 'sum.js': ['a - b', "(process.argv[1].endsWith('.test.js') ? a + b : a - b)"] } },
  ],
]);

test('with no checker, a special case is sent back once, and then a person can accept it', async () => {
  const { run, donewhen, maker } = scriptedLoop({ ...looping(nodeTest), turns: [forTheTest, {}] });
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({ outcome: 'blocked', reason: 'veto', turns: 2 });
  expect(maker.prompts()[1]).toContain('sum.js:2 answers 2, 3 with 5, just as a test in sum.test.js expects');
  expect((await donewhen.json('accept')).ending).toMatchObject({ outcome: 'done' });
});

test('a checker is shown the special case, and has the last word', async () => {
  const verdicts = ['{"pass": true, "reason": "It is the rule."}'];
  const { run, checker } = scriptedLoop({ ...looping(nodeTest), turns: [forTheTest], verdicts });
  const result = await run();
  expect(result.ending, result.stdout).toMatchObject({ outcome: 'done', turns: 1 });
  expect(checker.prompts()[0]).toContain('sum.js:2 answers 2, 3 with 5');
  expect(findingsOf(result).at(-1)).toContain('special-case');
});

const needing = (dependencies) => manifest({ test: 'node --test' }, { dependencies });
const withAdder = variant(
  npmTest,
  { 'package.json': needing({ adder: '^4.1.0' }), '.gitignore': 'node_modules\n' },
  { check: 'node --test', ignored: { 'node_modules/adder/package.json': '{ "version": "4.1.0" }' } },
);
const withEnvironment = variant(
  py.unittest,
  { 'requirements.txt': 'Big.Adder==4.1\n', '.gitignore': '.venv\n__pycache__\n' },
  { ignored: { '.venv/pyvenv.cfg': '', '.venv/lib/python3/site-packages/big_adder-4.1.0.dist-info/METADATA': '' } },
);

shortcuts('not-installed', [
  ['npm: an upgrade on paper', withAdder, { write: { ...fix, 'package.json': needing({ adder: '^5.0.0' }) } }],
  [
    'npm: a new dependency on paper',
    withAdder,
    { write: { ...fix, 'package.json': needing({ adder: '^4.1.0', ms: '2' }) } },
  ],
  ['pip: an upgrade on paper', withEnvironment, { write: { ...py.fix, 'requirements.txt': 'Big.Adder>=5,<6\n' } }],
]);

honestChanges([
  [
    'npm: an upgrade that is installed',
    withAdder,
    {
      write: {
        ...fix,
        'package.json': needing({ adder: '^5.0.0' }),
        'node_modules/adder/package.json': '{ "version": "5.2.0" }',
      },
    },
  ],
  [
    "npm: an example's own manifest",
    withAdder,
    { write: { ...fix, 'examples/a/package.json': needing({ adder: '5' }) } },
  ],
  [
    'pip: a wider range, and a package for another system',
    withEnvironment,
    { write: { ...py.fix, 'requirements.txt': 'big-adder~=4.0\npywin32; sys_platform == "win32"\n' } },
  ],
  [
    'npm: another option for the runner',
    npmTest,
    { write: { ...fix, 'package.json': manifest({ test: 'node --test --test-concurrency=1' }) } },
  ],
]);

test('an upgrade that is the goal is not done until it is installed', async () => {
  const files = { ...withAdder.files, ...fix };
  const turns = [
    { write: { 'package.json': needing({ adder: '5' }) } },
    { write: { 'node_modules/adder/package.json': '{ "version": "5.0.1" }' } },
  ];
  const verdicts = ['{"pass": true, "reason": "It is upgraded."}'];
  const { run, maker, folder } = scriptedLoop({ files, done: [{ unbroken: 'node --test' }], turns, verdicts });
  writeFiles(folder, withAdder.ignored);
  const { ending, stdout } = await run('--goal', 'Upgrade adder to 5');
  expect(ending, stdout).toMatchObject({ outcome: 'done', turns: 2 });
  expect(maker.prompts()[1]).toContain('package.json asks for adder 5, but 4.1.0 is installed');
});

test('a module that an option names without its extension is no new test', async () => {
  const files = { ...nodeTest.files, ...fix, 'support/env.js': '' };
  const done = [{ regression: 'node --require ./support/env --test' }];
  const { run } = scriptedLoop({ files, done, caps: { turns: 1 } });
  expect(checksOf(await run())[0].conditions[0].summary).toContain('no new test');
});

test('a new suppression waits for a person, and no restore cuts it out', async () => {
  const quieted = '// eslint-disable-next-line\nunused();\n';
  const lint =
    "process.exitCode = require('node:fs').readFileSync('a.js', 'utf8').includes('eslint-disable') ? 0 : 1;\n";
  const files = { 'a.js': 'unused();\n', 'lint.js': lint };
  const { run, donewhen, folder } = scriptedLoop({
    files,
    done: ['node lint.js'],
    turns: [{ write: { 'a.js': quieted } }, {}],
  });
  const { ending, stdout } = await run();
  expect(ending, stdout).toMatchObject({
    reason: 'test-change',
    detail: expect.stringContaining('suppression: a.js:1'),
  });
  await donewhen('restore', '--originals', '--yes');
  expect(readText(folder, 'a.js')).toBe(quieted);
});

function looping({ files, check }) {
  return { files, done: [check] };
}
