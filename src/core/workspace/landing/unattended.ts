import { type CommandResult, runCommand } from '../../process/command.ts';
import type { Supervisor } from '../../process/supervisor.ts';
import type { GitContext } from '../git.ts';

/** Who ends a program that may hang, and when. */
export interface Oversight {
  supervisor: Supervisor;
  signal?: AbortSignal;
}

interface Call extends Oversight {
  timeoutMs: number;
  input?: string;
  logFile?: string;
}

/** With no terminal and no display, GnuPG, SSH and credential helpers fail where they would ask. */
const NO_PROMPTS = {
  GPG_TTY: undefined,
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined,
  GIT_ASKPASS: '',
  GIT_EDITOR: ':',
  GIT_TERMINAL_PROMPT: '0',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

/** Runs git where it starts the person's own programs: hooks, a signer, SSH. None of them can wait for an answer. */
export function gitUnattended(
  { cwd, env, options = [] }: GitContext,
  args: string[],
  call: Call,
): Promise<CommandResult> {
  const variables = Object.entries({ ...env, ...NO_PROMPTS }).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value]],
  );
  return runCommand({ ...call, command: ['git', ...options, ...args], cwd, env: Object.fromEntries(variables) });
}

/** What a program that failed had to say, on one line. */
export function complaintOf({ output, timedOut, notStarted }: CommandResult): string {
  if (timedOut) return 'it gave no answer in time';
  const lines = (notStarted ?? output).split('\n').filter((line) => line.trim() && !/^(hint:|\[GNUPG:\])/.test(line));
  return lines.slice(-5).join(' ').replace(/\s+/g, ' ').trim().replace(/\.$/, '').slice(0, 500);
}
