import type { Environment } from '../../process/environment.ts';
import type { AgentRequest, Permissions } from '../agent.ts';
import { allowedStarts, forbiddenStarts, isAllowed } from '../allow.ts';
import { textAt, valueAt } from '../json.ts';
import { sandboxSettings } from './sandbox.ts';

/**
 * A maker's permissions, as flags and as settings for `--settings`. The rules go in settings because `--allowedTools`
 * splits its value at commas and spaces, and because a project's own allow rules count only in a trusted folder.
 */
export function makerPermissions(request: AgentRequest): { flags: string[]; settings: object } {
  const { permissions, sandbox, readable } = request;
  if (permissions === 'full') return { flags: ['--dangerously-skip-permissions'], settings: {} };
  // Settings that fail its validation are dropped whole, so the rule for any command never counts without the sandbox.
  const commands = sandbox ? ['Bash'] : commandRules(allowedStarts(request.allow));
  return {
    flags: ['--permission-mode', 'acceptEdits'],
    settings: {
      permissions: { allow: [...commands, ...readable.map(readRule)], deny: commandRules(forbiddenStarts(request)) },
      ...(sandbox && { sandbox: sandboxSettings(request, sandbox) }),
    },
  };
}

/** Its rules never match `SEED=1 pytest` or `echo $?`. With these flags it asks Donewhen about what they leave open. */
export function askingFlags({ permissions, sandbox }: AgentRequest): string[] {
  return permissions === 'project' && !sandbox ? ['--permission-prompt-tool', 'stdio'] : [];
}

export function answerQuestion(question: unknown, request: AgentRequest): Record<string, unknown> {
  // `blocked_path` is a path outside the workspace that it has found in the command.
  const isPlainCommand = textAt(question, 'tool_name') === 'Bash' && !textAt(question, 'blocked_path');
  return isPlainCommand && isAllowed(textAt(question, 'input.command'), request)
    ? { behavior: 'allow', updatedInput: valueAt(question, 'input') }
    : { behavior: 'deny', message: 'This is not allowed, and nobody is there to approve it.' };
}

/** Claude Code makes an exception where it is told that it runs in a sandbox. */
export function objectionTo(permissions: Permissions, env: Environment): string | undefined {
  if (permissions !== 'full' || process.getuid?.() !== 0 || env.IS_SANDBOX === '1') return undefined;
  return 'Claude Code refuses `permissions: full` as root. Use `permissions: project`, or run as another user.';
}

/** The person's own settings still count, since their login may be there. The project's are the maker's to write. */
export function checkerPermissions({ readable }: AgentRequest): { flags: string[]; settings: object } {
  return {
    flags: [
      ...['--tools', 'Read,Grep,Glob', '--permission-mode', 'dontAsk'],
      ...['--safe-mode', '--setting-sources', 'user', '--strict-mcp-config', '--no-session-persistence'],
    ],
    settings: { disableAllHooks: true, permissions: { allow: readable.map(readRule) } },
  };
}

function commandRules(commands: string[]): string[] {
  const shells = process.platform === 'win32' ? ['Bash', 'PowerShell'] : ['Bash'];
  return commands.flatMap((command) => {
    const escaped = command.replace(/[\\()]/g, '\\$&');
    // Before `:*`, another `*` would be taken literally.
    const further = command.includes(' * ') ? ' *' : ':*';
    return shells.flatMap((shell) => [`${shell}(${escaped})`, `${shell}(${escaped}${further})`]);
  });
}

/** A rule, because `--add-dir` would let a maker edit the folder too. Rules spell `C:\x` as `//c/x`. */
function readRule(folder: string): string {
  const posix = folder.replace(
    /^([A-Za-z]):\\(.*)/,
    (_all, drive, rest) => `/${drive.toLowerCase()}/${rest.replaceAll('\\', '/')}`,
  );
  return `Read(/${posix.replace(/[()]/g, '\\$&')}/**)`;
}
