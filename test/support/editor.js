import { copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from '@playwright/test';
import { execaSync } from 'execa';
import which from 'which';
import { installTools } from './tools.js';

const PLATFORM = `${process.platform}-${process.arch}`;
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const NATIVE_MODULES = ['node-pty', '@vscode/spdlog', '@vscode/native-watchdog', 'native-watchdog'];

/** Makes sure of VS Code (as code-server) and a browser to show it in, and returns their paths. */
export function setUpEditor() {
  const folder = installEditor();
  return {
    node: nodeIn(folder),
    server: join(folder, 'node_modules/code-server/out/node/entry.js'),
    browser: findBrowser() ?? installBrowser(),
  };
}

/** `DONEWHEN_EDITOR=oldest` selects the oldest version that the extension supports. */
export function installEditor() {
  const tools = process.env.DONEWHEN_EDITOR === 'oldest' ? 'editor-oldest' : 'editor';
  return installTools(tools, { npmFlags: ['--ignore-scripts'], afterInstall: completeServer });
}

/** code-server's own install script downloads from outside the registry, so its steps are done here instead. */
function completeServer(folder) {
  const vscode = join(folder, 'node_modules/code-server/lib/vscode');
  const install = ['install', '--omit=dev', '--legacy-peer-deps', '--ignore-scripts', '--no-audit', '--no-fund'];
  for (const cwd of [vscode, join(vscode, 'extensions')]) execaSync('npm', install, { cwd });
  if (!existsSync(join(vscode, 'node_modules.asar'))) symlinkSync('node_modules', join(vscode, 'node_modules.asar'));

  const ripgrep = join(vscode, 'node_modules/@vscode/ripgrep');
  if (existsSync(ripgrep)) {
    mkdirSync(join(ripgrep, 'bin'), { recursive: true });
    copyFileSync(join(folder, 'node_modules/@vscode/ripgrep-universal/bin', PLATFORM, 'rg'), join(ripgrep, 'bin/rg'));
  }
  // Only a version that ships no prebuilt terminal support lists node-gyp among its tools.
  const gyp = join(folder, 'node_modules/node-gyp/bin/node-gyp.js');
  if (existsSync(gyp)) compileModules({ gyp, node: nodeIn(folder), vscode });
}

function compileModules({ gyp, node, vscode }) {
  const env = { PATH: dirname(node) + delimiter + process.env.PATH };
  for (const cwd of NATIVE_MODULES.map((name) => join(vscode, 'node_modules', name)).filter(existsSync)) {
    execaSync(node, [gyp, 'rebuild', '-j', 'max', `--nodedir=${dirname(dirname(node))}`], { cwd, env });
  }
}

function nodeIn(folder) {
  const pinned = join(folder, `node_modules/node-${PLATFORM}/bin/node`);
  return existsSync(pinned) ? pinned : process.execPath;
}

function findBrowser() {
  const installed = BROWSERS.map((name) => which.sync(name, { nothrow: true }));
  return [chromium.executablePath(), ...installed].find((path) => path && existsSync(path));
}

function installBrowser() {
  const run = (...argv) => execaSync(argv[0], argv.slice(1), { stdio: 'inherit', preferLocal: true });
  if (process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true })) {
    console.log('No browser found for the editor tests: installing chromium with apt-get');
    run('apt-get', 'update', '-qq');
    run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
  } else {
    console.log("No browser found for the editor tests: installing Playwright's Chromium");
    run('playwright', 'install', 'chromium');
  }
  return findBrowser();
}
