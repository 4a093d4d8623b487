import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plain } from '../../src/extension/text/plain.ts';

const pieces = ['$', '(', ')', '[', ']', '$(bug)', '[a](command:b)', '\\', '\n', '\x1b[2J', '\u202e', ' ', 'a', 'é'];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(''));

test('no icon, link, line break or control character survives', async () => {
  const property = fc.property(hostile, fc.integer({ min: 2, max: 200 }), (text, most) => {
    expect(plain(text, most)).not.toMatch(/\$\(|\]\(|[\p{Cc}\u202e]/u);
  });
  await fc.assert(property, { seed: 1 });
});

test('what is seen is what was written', () => {
  expect(plain('echo $(date)  [x](y)\n').replaceAll('\u2060', '')).toBe('echo $(date) [x](y)');
});
