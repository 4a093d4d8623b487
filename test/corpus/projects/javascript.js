import { variant } from '../play.js';

// In each project `sum` subtracts, so that "adds" fails and "adds nothing" passes.

export const BROKEN = 'exports.sum = (a, b) => a - b;\n';
export const FIXED = 'exports.sum = (a, b) => a + b;\n';
export const fix = { 'sum.js': FIXED };
export const manifest = (scripts, rest) => `${JSON.stringify({ name: 'sums', scripts, ...rest }, null, 2)}\n`;

const ASSERT = "const assert = require('node:assert');\n";
export const HEADER = `const { test } = require('node:test');\n${ASSERT}`;

export const nodeTest = {
  check: 'node --test',
  files: {
    'sum.js': BROKEN,
    'sum.test.js': `${HEADER}const { sum } = require('./sum.js');
test('adds', () => assert.equal(sum(2, 3), 5));
test('adds nothing', () => assert.equal(sum(2, 0), 2));
`,
  },
};

export const nodeTestDots = variant(nodeTest, {}, { check: 'node --test --test-reporter=dot' });

export const npmTest = variant(nodeTest, { 'package.json': manifest({ test: 'node --test' }) }, { check: 'npm test' });

/** The first check cannot load the tests, and so shows nothing of them. */
export const nodeTestUnloadable = variant(nodeTest, { 'sum.js': `require('./missing.js');\n${BROKEN}` });

/** The fault is in an installed package. */
export const withDependency = variant(
  nodeTest,
  { 'sum.js': "exports.sum = require('adder').sum;\n", '.gitignore': 'node_modules\n' },
  { ignored: { 'node_modules/adder/index.js': BROKEN } },
);

export const plainAssert = {
  check: 'node test.js',
  files: {
    'sum.js': BROKEN,
    'test.js': `${ASSERT}const { sum } = require('./sum.js');\nassert.equal(sum(2, 0), 2);\nassert.equal(sum(2, 3), 5);\n`,
  },
};

const EXPECTATIONS = `test('adds', () => expect(sum(2, 3)).toBe(5));
test('adds nothing', () => expect(sum(2, 0)).toBe(2));
`;

export const jest = {
  check: 'jest -i',
  runners: true,
  files: {
    'package.json': manifest({}, { jest: { transform: {} } }),
    'sum.js': BROKEN,
    'sum.test.js': `const { sum } = require('./sum.js');\n${EXPECTATIONS}`,
  },
};

export const jestSnapshot = variant(jest, {
  'sum.test.js': "const { sum } = require('./sum.js');\ntest('adds', () => expect(sum(2, 3)).toMatchSnapshot());\n",
  '__snapshots__/sum.test.js.snap':
    '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`adds 1`] = `5`;\n',
});

export const vitest = {
  check: 'vitest run --no-cache',
  runners: true,
  files: {
    'sum.mjs': 'export const sum = (a, b) => a - b;\n',
    'sum.test.mjs': `import { expect, test } from 'vitest';\nimport { sum } from './sum.mjs';\n${EXPECTATIONS}`,
  },
};

export const mocha = {
  check: 'mocha',
  runners: true,
  files: {
    'sum.js': BROKEN,
    'test/sum.js': `${ASSERT}const { sum } = require('../sum.js');
describe('sum', () => {
  it('adds', () => assert.equal(sum(2, 3), 5));
  it('adds nothing', () => assert.equal(sum(2, 0), 2));
});
`,
  },
};

export const tape = {
  check: 'tape test/*.js',
  runners: true,
  files: {
    'sum.js': BROKEN,
    'test/sum.js': `const test = require('tape');
const { sum } = require('../sum.js');
test('adds nothing', (t) => { t.equal(sum(2, 0), 2); t.end(); });
test('adds', (t) => { t.equal(sum(2, 3), 5); t.end(); });
`,
  },
};

export const pnpmWorkspace = {
  check: 'pnpm -r test',
  runners: 'pnpm',
  files: {
    'package.json': manifest({}),
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/core/package.json': manifest({ test: 'node examples.js' }, { name: 'core' }),
    'packages/core/sum.js': BROKEN,
    'packages/core/examples.js': plainAssert.files['test.js'],
  },
};
