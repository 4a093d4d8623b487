import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip } from '../../../src/core/model/format.ts';

test('clipped text fits, and never ends in half a character', async () => {
  const fits = (text, most) => {
    const clipped = clip(text, most);
    expect(clipped.length).toBeLessThanOrEqual(most);
    expect(clipped.isWellFormed()).toBe(true);
  };
  await fc.assert(fc.property(fc.string({ unit: 'binary' }), fc.integer({ min: 1, max: 12 }), fits), { seed: 1 });
});
