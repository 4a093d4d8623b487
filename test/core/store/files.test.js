import { expect, test, vi } from 'vitest';
import { renameOver } from '../../../src/core/store/files.ts';

const refusing = (times) =>
  vi.fn(() => {
    if (times-- > 0) throw Object.assign(new Error('in use'), { code: 'EPERM' });
  });

test('on Windows a file that is briefly open is replaced after all, and one that stays open is an error', () => {
  const rename = refusing(3);
  renameOver('a', 'b', 'win32', rename);
  expect(rename).toHaveBeenCalledTimes(4);
  expect(() => renameOver('a', 'b', 'win32', refusing(Infinity))).toThrow('in use');
  expect(() => renameOver('a', 'b', 'linux', refusing(1))).toThrow('in use');
});
