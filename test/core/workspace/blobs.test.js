import { expect, test, vi } from 'vitest';
import { blobReader } from '../../../src/core/workspace/objects/blobs.ts';

test('a small file is asked for once, and what is kept is bounded', async () => {
  const read = vi.fn(async (id) => Buffer.alloc(Number.parseInt(id, 10), id));
  const readBlob = blobReader({ read });
  expect([await readBlob('2'), await readBlob('2')].map(String)).toEqual(['22', '22']);
  for (const id of ['300000', '300000']) await readBlob(id);
  expect(read).toHaveBeenCalledTimes(3);

  for (let nth = 0; nth < 100; nth++) await readBlob(`200000-${nth}`);
  read.mockClear();
  await readBlob('2');
  expect(read).toHaveBeenCalledOnce();
});
