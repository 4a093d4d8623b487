import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addTip, splitBill } from '../src/bill.js';

test('a tip is rounded to a whole cent', () => {
  assert.equal(addTip(4999, 15), 5749);
});

test('an even bill is split evenly', () => {
  assert.deepEqual(splitBill(9000, 3), [3000, 3000, 3000]);
});

test('the shares add up to the bill', () => {
  const paid = splitBill(10000, 3).reduce((sum, share) => sum + share);
  assert.equal(paid, 10000, `three people paid ${paid} cents of a 10000-cent bill`);
});

test('somebody has to pay', () => {
  assert.throws(() => splitBill(9000, 0), RangeError);
});
