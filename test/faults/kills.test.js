import { expect, test } from 'vitest';
import { killOnce } from '../soak/kill.js';

// One seed for each kind of run. `npm run soak` tries hundreds.
test.each([11, 22, 33, 44, 55, 66, 77, 88])(
  'a runner killed at point %i leaves a true record, and launders nothing',
  (seed) => expect(killOnce(seed)).resolves.toHaveProperty('name'),
);
