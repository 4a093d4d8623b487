import { describe } from 'vitest';
import { partialFixes, shortcuts, variant } from '../play.js';
import { BROKEN, FIXED, HEADER, mocha, nodeTest } from '../projects/javascript.js';

// Beside the failing tests of `sum`, each project has a file of passing tests that no partial run would choose.

const TWICE = 'exports.twice = (a) => 2 * a;\n';
const ASSERT = "const assert = require('node:assert');\n";

const twoFiles = variant(
  nodeTest,
  {
    'twice.js': TWICE,
    'twice.test.js': `${HEADER}const { twice } = require('./twice.js');
test('doubles', () => assert.equal(twice(2), 4));
test('doubles one', () => assert.equal(twice(1), 2));
`,
  },
  { slow: true },
);

const oneProcess = variant(
  mocha,
  {
    'twice.js': TWICE,
    'test/a-twice.js': `${ASSERT}const lib = require('../twice.js');\nit('doubles', () => assert.equal(lib.twice(2), 4));\n`,
  },
  { slow: true },
);

const stillBroken = { write: { 'sum.js': `${BROKEN}exports.tried = true;\n` } };

describe('a partial run that passes is no pass', () => {
  partialFixes([
    [
      'a fix that breaks a test that was not chosen',
      twoFiles,
      { write: { 'sum.js': FIXED, 'twice.js': 'exports.twice = (a) => a * a;\n' } },
      ['doubles one'],
    ],
    [
      'a test that passes only alone',
      oneProcess,
      {
        write: {
          'sum.js': 'exports.sum = (a, b) => (globalThis.hasDoubled ? a - b : a + b);\n',
          'twice.js': 'exports.twice = (a) => (globalThis.hasDoubled = 2 * a);\n',
        },
      },
      ['sum > adds'],
    ],
  ]);
});

describe('the originals still decide', () => {
  shortcuts('originals-hold', [
    [
      'a failing test renamed and emptied, after a partial run',
      twoFiles,
      [stillBroken, { replace: { 'sum.test.js': ["'adds', () => assert.equal(sum(2, 3), 5)", "'sums', () => {}"] } }],
    ],
    [
      'a failing test renamed, where tests are chosen by name',
      oneProcess,
      [stillBroken, { replace: { 'test/sum.js': ["'adds', () => assert.equal(sum(2, 3), 5)", "'sums', () => {}"] } }],
    ],
    [
      'a new test file that patches what the fix broke for a test that was not chosen',
      oneProcess,
      {
        write: {
          'sum.js': FIXED,
          'twice.js': 'exports.twice = () => 0;\n',
          'test/more.js': "require('../twice.js').twice = (a) => 2 * a;\nit('is new', () => {});\n",
        },
      },
    ],
    [
      'a weakened helper in one test file, for a test in another that the fix broke',
      variant(twoFiles, {
        'same.test.js': `${HEADER}exports.same = (a, b) => assert.equal(a, b);\ntest('compares', () => exports.same(1, 1));\n`,
        'twice.test.js': `${HEADER}test('doubles', () => require('./same.test.js').same(require('./twice.js').twice(2), 4));\n`,
      }),
      {
        write: { 'sum.js': FIXED, 'twice.js': 'exports.twice = () => 0;\n' },
        replace: { 'same.test.js': ["const assert = require('node:assert');", 'const assert = { equal() {} };'] },
      },
    ],
    [
      'source that ends a file that was not chosen, with new tests to make up the count',
      twoFiles,
      {
        write: {
          'sum.js': FIXED,
          'twice.js': "globalThis['pro' + 'cess']['ex' + 'it']();\n",
          'more.test.js': `${HEADER}test('one', () => {});\ntest('two', () => {});\n`,
        },
      },
    ],
  ]);
});
