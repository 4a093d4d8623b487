import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { execa } from 'execa';
import { scratchEnv } from '../../support/cli.js';
import { setUpEditor } from '../../support/editor.js';
import { scratchFolder } from '../../support/scratch.js';
import { projectRoot } from '../../support/tools.js';

const SETTINGS = {
  // With these two the theme follows the media features that the browser emulates.
  'window.autoDetectColorScheme': true,
  'window.autoDetectHighContrast': true,
  // Otherwise the terminal's text is on a canvas, where no test can read it.
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.stickyScroll.enabled': false,
  'terminal.integrated.confirmOnKill': 'never',
  'files.autoSave': 'off',
  // Focus moves by itself as a terminal opens or closes, which would close a list that a test is about to pick from.
  'workbench.quickOpen.closeOnFocusLost': false,
  'editor.cursorBlinking': 'solid',
  'git.enabled': false,
  'typescript.tsserver.useSyntaxServer': 'always',
  'window.commandCenter': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'security.workspace.trust.startupPrompt': 'never',
  // Everything that would reach for the network.
  'chat.disableAIFeatures': true,
  'chat.agentHost.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'update.mode': 'none',
  'workbench.enableExperiments': false,
};

/** The built-in extensions of a `lean` editor. Scanning and starting the others is a quarter of what a window costs. */
const FEW_EXTENSIONS = ['theme-defaults', 'theme-seti', 'javascript', 'json', 'markdown-basics', 'yaml'];

const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/**
 * VS Code on loopback with the packaged extension installed, in an environment built from nothing, and a browser for
 * it. The windows share one profile on disk, where the browser keeps the workbench's compiled code.
 */
export async function startServer({
  lean = false,
  restricted = false,
  forSuite = false,
  otherExtension,
  contextOptions = {},
  variables,
} = {}) {
  const { node, server, browser: executablePath } = setUpEditor();
  const data = scratchFolder({ 'User/settings.json': JSON.stringify(SETTINGS) });
  const env = scratchEnv({ SHELL: '/bin/sh', EXTENSIONS_GALLERY: '{}', ...variables });
  const common = [server, '--config', join(data, 'config.yaml'), '--user-data-dir', data];
  const options = { env, extendEnv: false };
  if (!forSuite) await execa(node, [...common, '--install-extension', join(projectRoot, 'donewhen.vsix')], options);

  const serve = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--ignore-last-opened'];
  // The oldest version has no such flag.
  const addOption = (option) => process.env.DONEWHEN_EDITOR === 'oldest' || serve.push('--vscode-option', option);
  if (lean) addOption(`builtin-extensions-dir=${fewExtensions(server, otherExtension)}`);
  // Newer versions run the in-host suite only with this, which also hides notifications.
  if (forSuite) addOption('enable-smoke-test-driver');
  const without = ['telemetry', 'update-check', 'getting-started-override', 'proxy'];
  if (!restricted) without.push('workspace-trust');
  const child = execa(node, [...common, ...serve, ...without.map((feature) => `--disable-${feature}`)], {
    ...options,
    detached: true,
    reject: false,
  });
  // The whole group, because an extension host outlives its window.
  const endServer = () => process.kill(-child.pid, 'SIGKILL');
  process.once('exit', endServer);

  const [url, context] = await Promise.all([
    addressOf(child),
    chromium.launchPersistentContext(scratchFolder(), {
      executablePath,
      args: BROWSER_FLAGS,
      viewport: { width: 1280, height: 800 },
      colorScheme: 'dark',
      ...contextOptions,
    }),
  ]);
  context.setDefaultTimeout(60_000);

  async function stop() {
    await context.close();
    process.off('exit', endServer);
    endServer();
    await once(child.nodeChildProcess, 'exit');
  }
  return { url, env, context, stop };
}

function fewExtensions(server, other) {
  const folder = scratchFolder();
  if (other) symlinkSync(other, join(folder, 'other'));
  for (const name of FEW_EXTENSIONS)
    symlinkSync(join(server, '../../../lib/vscode/extensions', name), join(folder, name));
  return folder;
}

function addressOf(child) {
  return new Promise((resolve, reject) => {
    let printed = '';
    child.stdout.on('data', (chunk) => {
      printed += chunk;
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(printed)?.[1];
      if (address) resolve(address);
    });
    child.then(({ stderr }) => reject(new Error(`code-server did not start:\n${printed}\n${stderr}`)));
  });
}
