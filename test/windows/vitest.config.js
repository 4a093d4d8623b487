import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

export default defineConfig({
  root: here('../..'),
  test: {
    include: ['test/windows/*.wine.js', 'test/corpus/{shortcuts,honest}/*.test.js'],
    globalSetup: ['test/support/global-setup.js', 'test/windows/global-setup.js'],
    // The corpus is played as it is written, by a runner under Wine, as far as there are Windows tools for it.
    alias: [
      { find: /^\.\.\/play\.js$/, replacement: here('corpus.js') },
      { find: /^(\.\.\/)+support\/scripted-loop\.js$/, replacement: here('scripted-loop.js') },
    ],
    testTimeout: 600_000,
    maxWorkers: 1,
    expect: { requireAssertions: true },
  },
});
