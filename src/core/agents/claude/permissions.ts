import type { AgentRequest } from '../agent.ts';
import { allowedStarts } from '../allow.ts';

type PermissionRequest = Pick<AgentRequest, 'permissions' | 'allow' | 'readable'>;

/**
 * A maker's permissions, as flags and as settings for `--settings`. The rules go in settings because `--allowedTools`
 * splits its value at commas and spaces, and because a project's own allow rules count only in a trusted folder.
 */
export function makerPermissions({ permissions, allow, readable }: PermissionRequest): {
  flags: string[];
  settings: object;
} {
  if (permissions === 'full') return { flags: ['--dangerously-skip-permissions'], settings: {} };
  const shells = process.platform === 'win32' ? ['Bash', 'PowerShell'] : ['Bash'];
  const commands = allowedStarts(allow).flatMap((command) => shells.flatMap((shell) => commandRules(shell, command)));
  return {
    flags: ['--permission-mode', 'acceptEdits'],
    settings: { permissions: { allow: [...commands, ...readable.map(readRule)] } },
  };
}

/** The person's own settings still count, since their login may be there. The project's are the maker's to write. */
export function checkerPermissions({ readable }: PermissionRequest): { flags: string[]; settings: object } {
  return {
    flags: [
      ...['--tools', 'Read,Grep,Glob', '--permission-mode', 'dontAsk'],
      ...['--safe-mode', '--setting-sources', 'user', '--strict-mcp-config', '--no-session-persistence'],
    ],
    settings: { disableAllHooks: true, permissions: { allow: readable.map(readRule) } },
  };
}

function commandRules(shell: string, command: string): string[] {
  const escaped = command.replace(/[\\()]/g, '\\$&');
  // Before `:*`, another `*` would be taken literally.
  return [`${shell}(${escaped})`, `${shell}(${escaped}${command.includes(' * ') ? ' *' : ':*'})`];
}

/** A rule, because `--add-dir` would let a maker edit the folder too. Rules spell `C:\x` as `//c/x`. */
function readRule(folder: string): string {
  const posix = folder.replace(
    /^([A-Za-z]):\\(.*)/,
    (_all, drive, rest) => `/${drive.toLowerCase()}/${rest.replaceAll('\\', '/')}`,
  );
  return `Read(/${posix.replace(/[()]/g, '\\$&')}/**)`;
}
