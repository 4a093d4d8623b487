import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { editedPackages } from '../../../src/core/workspace/installed-packages.ts';
import { scratchFolder, writeFiles } from '../../support/scratch.js';

test.each(['lib/python3.15', 'Lib'])(
  'in .venv/%s, a patch is told from the install that the work calls for',
  async (lib) => {
    const [module, record] = ['adder.py', 'adder-2.dist-info/RECORD'].map(
      (name) => `.venv/${lib}/site-packages/${name}`,
    );
    const root = scratchFolder({ [module]: '', [record]: '' });
    const edited = () => editedPackages(root, ['.venv/'], { from: 0, to: Infinity }, true);
    expect(edited()).toEqual([]);

    const changedAt = (path) => statSync(join(root, path)).ctimeMs;
    await vi.waitUntil(() => writeFiles(root, { [module]: 'patched' }) ?? changedAt(module) > changedAt(record));
    expect(edited()).toEqual([module]);
  },
);
