import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['test/e2e/**', '**/fixtures/**', '**/node_modules/**'],
    globalSetup: 'test/support/global-setup.js',
    // Starting a worker for each file would take longer than most files do. The set-up file keeps them apart instead.
    isolate: false,
    setupFiles: 'test/support/between-files.js',
    // Most tests drive real processes, which start slowly on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 600_000,
    maxWorkers: 3,
    expect: { requireAssertions: true },
  },
});
