import { test as base } from '@playwright/test';
import { scratchRepository } from '../../support/scratch.js';
import { Editor } from './editor.js';
import { startServer } from './server.js';

/**
 * `open(files)` opens a window on a new repository with those files, and `open(path)` on one that exists. All tests
 * share a server, except that `test.use({ restricted: true })` gets one that trusts no folder, and
 * `test.use({ lean: false })` one with all the built-in extensions. `otherExtension` is the folder of one more.
 */
export const test = base.extend({
  lean: [true, { scope: 'worker', option: true }],
  restricted: [false, { scope: 'worker', option: true }],
  otherExtension: [undefined, { scope: 'worker', option: true }],

  server: [
    async ({ lean, restricted, otherExtension }, use) => {
      const server = await startServer({ lean, restricted, otherExtension });
      await use(server);
      await server.stop();
    },
    { scope: 'worker', timeout: 300_000 },
  ],

  open: async ({ server }, use, testInfo) => {
    const editors = [];
    await use(async (workspace = {}) => {
      const editor = await Editor.open(
        server,
        typeof workspace === 'string' ? workspace : scratchRepository(workspace),
      );
      editors.push(editor);
      return editor;
    });
    for (const [index, editor] of editors.entries()) {
      if (editor.page.isClosed()) continue;
      if (testInfo.status !== 'passed')
        await editor.page.screenshot({ path: testInfo.outputPath(`window-${index}.png`) });
      await editor.close();
    }
  },
});
