import { cpSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quoteArgument } from '../process/shell.ts';

export function newScratchFolder(purpose: string): string {
  return realpathSync.native(mkdtempSync(join(tmpdir(), `donewhen-${purpose}-`)));
}

/** Copies a bundled project into `folder`, where `node` will mean the program that runs us, even if that is the editor. */
export function copyBundledProject(source: string, folder: string): void {
  cpSync(source, folder, { recursive: true });
  // Written here because npm leaves a .gitignore out of a package.
  writeFileSync(join(folder, '.gitignore'), 'node_modules\n');

  const node = process.execPath;
  const bin = join(folder, 'node_modules', '.bin');
  mkdirSync(bin, { recursive: true });
  const [name, script] =
    process.platform === 'win32'
      ? ['node.cmd', `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@"${node.replaceAll('%', '%%')}" %*\r\n`]
      : ['node', `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quoteArgument(node)} "$@"\n`];
  writeFileSync(join(bin, name), script, { mode: 0o755 });
}
