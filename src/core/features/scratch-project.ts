import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quoteArgument } from '../process/shell.ts';

export function newScratchFolder(purpose: string): string {
  return realpathSync.native(mkdtempSync(join(tmpdir(), `donewhen-${purpose}-`)));
}

/** Copies a bundled project into `folder`, where `node` will mean the program that runs us, even if that is the editor. */
export async function copyBundledProject(source: string, folder: string): Promise<void> {
  // On Windows, Node 22's `cpSync` garbles a path that is not ASCII.
  await cp(source, folder, { recursive: true });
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
