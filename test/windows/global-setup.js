import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import which from 'which';
import { projectRoot } from '../support/tools.js';
import { GIT_FOLDER, nodeFolder, PREFIX, WINE_ENV } from './wine.js';

const DEBIAN_PACKAGES = 'wine wine64 gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev make';

/** Builds Donewhen, and once installs Node and git for Windows into `.tools/`, and makes a Wine prefix. */
export default function setup() {
  if (!['wine', 'x86_64-w64-mingw32-gcc'].every((program) => which.sync(program, { nothrow: true })))
    throw new Error(`These tests need Debian, and: apt-get install ${DEBIAN_PACKAGES}`);
  const run = (...argv) => execaSync(argv[0], argv.slice(1), { cwd: projectRoot, stdio: 'inherit' });
  const inPrefix = (prefix, program, ...args) =>
    execaSync(program, args, { env: { ...WINE_ENV, WINEPREFIX: prefix }, extendEnv: false, stdio: 'ignore' });

  run(process.execPath, 'esbuild.js');
  nodeFolder();
  if (!existsSync(join(GIT_FOLDER, 'git.exe'))) run('test/windows/build-git.sh', GIT_FOLDER);
  if (!existsSync(PREFIX)) {
    const draft = `${PREFIX}-draft`;
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(draft, { recursive: true });
    inPrefix(draft, 'winecfg', '-v', 'win10');
    inPrefix(draft, 'wineserver', '--wait');
    renameSync(draft, PREFIX);
  }
  // It fails if an interrupted run has left its server, which serves as well.
  execaSync('wineserver', ['--persistent'], { env: WINE_ENV, extendEnv: false, stdio: 'ignore', reject: false });
  // Wine's own services start with the first program, and would keep that one's output open.
  inPrefix(PREFIX, 'wine', 'cmd', '/c', 'exit');
  return () => void inPrefix(PREFIX, 'wineserver', '--kill');
}
