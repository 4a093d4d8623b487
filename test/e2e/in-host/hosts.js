import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { scratchEnv } from '../../support/cli.js';
import { scratchFolder } from '../../support/scratch.js';
import { projectRoot } from '../../support/tools.js';
import { startServer } from '../support/server.js';

const INSTALLED = ['/usr/share/code/code', '/Applications/Visual Studio Code.app/Contents/MacOS/Electron'];

/** Desktop VS Code: the version that `DONEWHEN_DESKTOP` names, downloaded, or else one that is installed. */
export async function findDesktop() {
  const version = process.env.DONEWHEN_DESKTOP;
  if (version) return downloadAndUnzipVSCode({ version, cachePath: join(projectRoot, '.tools/desktop') });
  const hasScreen = process.platform !== 'linux' || process.env.DISPLAY;
  return hasScreen ? INSTALLED.find(existsSync) : undefined;
}

/** Rejects if the suite fails. */
export async function runOnDesktop(vscodeExecutablePath, { suite, folder }) {
  const { HOME, ...env } = scratchEnv();
  const profile = [`--user-data-dir=${scratchFolder()}`, `--extensions-dir=${scratchFolder()}`];
  return runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: projectRoot,
    extensionTestsPath: suite,
    extensionTestsEnv: env,
    launchArgs: [folder, '--disable-workspace-trust', ...profile],
  });
}

/** The same in code-server. Gives the suite's exit code and the lines that it printed. */
export async function runInServer({ suite, folder }) {
  const { url, context, stop } = await startServer({ lean: true, forSuite: true });
  const page = await context.newPage();
  const printed = [];
  await page.exposeFunction('codeAutomationLog', (_, args) => printed.push(format(...args)));
  const exited = new Promise((resolve) => page.exposeFunction('codeAutomationExit', resolve));

  const remote = (path) => `vscode-remote://${new URL(url).host}${path}`;
  const payload = [
    ['extensionDevelopmentPath', remote(projectRoot)],
    ['extensionTestsPath', remote(suite)],
  ];
  await page.goto(`${url}/?${new URLSearchParams({ folder, payload: JSON.stringify(payload) })}`);
  const exitCode = await exited;
  await stop();
  // Left out: code-server's complaints about the native modules that were not compiled for it.
  return { exitCode, printed: printed.filter((line) => !line.includes('bindings file')) };
}
