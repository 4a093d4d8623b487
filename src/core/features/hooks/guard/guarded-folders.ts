import { rmdir, rmSync } from 'node:fs';
import { EOL } from 'node:os';
import { join } from 'node:path';
import type { Loop } from '../../../config/schema.ts';
import { stateHome } from '../../../process/home.ts';
import { pathInRoot, slashed } from '../../../process/paths.ts';
import { quoteArgument } from '../../../process/shell.ts';
import { readJson, realPath, replaceFile, writeJson } from '../../../store/files.ts';
import { nameFor } from '../../../store/paths.ts';
import { isWindows } from '../../../workspace/git.ts';
import type { GuardEvent, HookedName } from './agents.ts';

/** A folder whose conversations are held to the proof. The loop is kept as it was, so that no agent can edit it. */
export interface GuardedFolder {
  folder: string;
  root: string;
  loop: Loop;
  agents: HookedName[];
}

export function hooksFolder(): string {
  return join(stateHome(), 'hooks');
}

/** They are listed in the state folder and nowhere else, so a cloned repository enables nothing. */
export function guardedFolders(): GuardedFolder[] {
  return readJson<GuardedFolder[]>(join(hooksFolder(), 'folders.json')) ?? [];
}

export function writeGuardedFolders(folders: GuardedFolder[]): void {
  writeJson(join(hooksFolder(), 'folders.json'), folders);
}

/** The innermost guarded folder that holds `cwd`. */
export function guardFor(agent: HookedName, cwd: string): GuardedFolder | undefined {
  const real = realPath(cwd);
  return guardedFolders()
    .filter(({ folder, agents }) => agents.includes(agent) && pathInRoot(folder, real) !== undefined)
    .sort((a, b) => b.folder.length - a.folder.length)[0];
}

/**
 * The agents' settings name this script, whose path never changes, and the script names the installed Donewhen. Once
 * that is gone, the script does nothing.
 */
export function writeLauncher([node = '', script = '']: string[]): void {
  const [program, cli, home] = [node, script, stateHome()].map((path) => quoteArgument(path));
  const lines = isWindows
    ? [
        '@echo off',
        `if not exist ${program} exit /b 0`,
        `if not exist ${cli} exit /b 0`,
        `set "DONEWHEN_HOME=${stateHome()}"`,
        'set ELECTRON_RUN_AS_NODE=1',
        `${program} ${cli} _guard %*`,
      ]
    : [
        `[ -x ${program} ] && [ -f ${cli} ] || exit 0`,
        `case $2 in *-tool) [ -d ${quoteArgument(sharedFolder())} ] || { cat >/dev/null; echo '{}'; exit 0; } ;; esac`,
        `DONEWHEN_HOME=${home} ELECTRON_RUN_AS_NODE=1 exec ${program} ${cli} _guard "$@"`,
      ];
  replaceFile(launcherFile(), `${lines.join(EOL)}${EOL}`);
}

/** After an update has moved the program that the launcher names. */
export function renewLauncher(self: string[]): void {
  if (guardedFolders().length > 0) writeLauncher(self);
}

/**
 * Only conversations that share a root need their tools watched. A folder has a file for each such root, and while it is
 * missing the launcher does not start Node around every tool.
 */
export function markShared(root: string, isShared: boolean): void {
  const mark = join(sharedFolder(), nameFor(root));
  if (isShared) {
    replaceFile(mark, '');
    return;
  }
  rmSync(mark, { force: true });
  // This fails if there is no such folder, or if another root still needs it.
  rmdir(sharedFolder(), () => {});
}

function sharedFolder(): string {
  return join(hooksFolder(), 'shared');
}

function launcherFile(): string {
  return join(hooksFolder(), isWindows ? 'donewhen-hook.cmd' : 'donewhen-hook.sh');
}

export function hookCommand(agent: HookedName, event: GuardEvent): string {
  // With forward slashes, a path without spaces starts the script in Git Bash, PowerShell and cmd.exe alike.
  const launcher = quoteArgument(slashed(launcherFile()));
  return isWindows ? `${launcher} ${agent} ${event}` : `test ! -f ${launcher} || sh ${launcher} ${agent} ${event}`;
}
