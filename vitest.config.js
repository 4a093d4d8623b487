import { defineConfig } from 'vitest/config';

/** What `npm run test:quick` runs: tests that start no agent CLI and no toolchain, and at most a few runs. */
const QUICK = [
  'test/{extension,webview}/**/*.test.js',
  'test/core/{config,model,process,store}/**/*.test.js',
  'test/core/agents/{agents,events,limits,verdict}.test.js',
  'test/core/engine/{decide,prompt}.test.js',
  'test/core/features/{report,restore,sentence}.test.js',
  'test/core/proof/{parts,sides}.test.js',
  'test/core/readers/{fuzz,other-platforms,recorded-suite,shapes,stated-coverage}.test.js',
  'test/cli/{check,reference,run}.test.js',
  'test/package/manual/{blocks,prose}.test.js',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'quick' ? QUICK : ['test/**/*.test.js'],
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
}));
