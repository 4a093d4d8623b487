import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '**/*.spec.js',
  globalSetup: './test/e2e/support/global-setup.js',
  // One editor at a time, and room for a busy machine: a window takes 4 s to open on a quiet one.
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
