import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stateHome } from '../process/home.ts';
import { type Identity, identify, isFromThisHost, isRunning } from '../process/identity.ts';
import { listFolder, readJson, realPath, writeJson } from './files.ts';
import { shortHash } from './paths.ts';

interface Window {
  process: Identity;
  paths: string[];
}

/** Says which files this editor window holds unsaved changes to. It counts for as long as this process lives. */
export function publishUnsaved(absolutePaths: string[]): void {
  const window: Window = { process: identify(), paths: absolutePaths.flatMap((path) => [path, realPath(path)]) };
  const file = join(unsavedFolder(), shortHash(JSON.stringify(window.process)));
  if (absolutePaths.length > 0) writeJson(file, window);
  else rmSync(file, { force: true });
}

/** Over every open window, each file both as the editor names it and by its real path. */
export function unsavedPaths(): Set<string> {
  const paths = listFolder(unsavedFolder()).flatMap((name) => {
    const file = join(unsavedFolder(), name);
    const window = readJson<Window>(file);
    if (!window?.process) return [];
    if (isRunning(window.process)) return window.paths;
    if (isFromThisHost(window.process)) rmSync(file, { force: true });
    return [];
  });
  return new Set(paths);
}

function unsavedFolder(): string {
  return join(stateHome(), 'unsaved');
}
