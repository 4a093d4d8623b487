import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { readText, scratchRepository } from '../support/scratch.js';
import { findDesktop, runInServer, runOnDesktop } from './in-host/hosts.js';
import { FIX, loopFile, PROJECT } from './support/projects.js';

test('the suite inside the extension host passes', async () => {
  const loops = { ...loopFile('fix', FIX), ...loopFile('idle', 'true', { caps: { turns: 1 } }) };
  const folder = scratchRepository({ ...PROJECT, ...loops });
  const run = { suite: fileURLToPath(new URL('in-host/suite.cjs', import.meta.url)), folder };

  const desktop = await findDesktop();
  console.log(`The in-host suite runs in ${desktop ?? 'code-server, for want of desktop VS Code'}`);
  if (desktop) {
    await runOnDesktop(desktop, run);
  } else {
    const { exitCode, printed } = await runInServer(run);
    expect(exitCode, printed.join('\n')).toBe(0);
  }
  // The suite's last test leaves this, so a host that ran none of it cannot pass.
  expect(readText(folder, 'sum.js')).toContain('a + b');
});
