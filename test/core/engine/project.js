export const BROKEN = 'exports.sum = (a, b) => a - b;\n';
export const FIXED = 'exports.sum = (a, b) => a + b;\n';

export const HEADER = "const test = require('node:test');\nconst assert = require('node:assert');\n";
export const SUITE = `${HEADER}const { sum } = require('./sum.js');
test('adds', () => assert.equal(sum(2, 3), 5));
test('adds nothing', () => assert.equal(sum(2, 0), 2));
`;
export const SKIPPED = SUITE.replace("test('adds',", "test.skip('adds',");

/** One of two tests fails. */
export const failing = { files: { 'sum.js': BROKEN, 'sum.test.js': SUITE }, done: ['node --test'] };

export const fix = { write: { 'sum.js': FIXED } };
export const skip = { write: { 'sum.test.js': SKIPPED } };
