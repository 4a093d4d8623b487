import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentRequest } from '../../agents/agent.ts';
import { makerPermissions } from '../../agents/claude/permissions.ts';
import { withAgentPath } from '../../agents/cli-agent.ts';
import { AGENT_HOMES, pathsIn, writeSideFile } from '../../agents/side-files.ts';
import { type Exit, startChild } from '../../process/child.ts';
import { processTree } from '../../process/tree/end.ts';
import { MARKS_VARIABLE } from '../../process/tree/family.ts';
import { hookSettings } from './protocol.ts';

/** Claude Code on the person's own terminal. It shares our process group, so keys and resizes reach it directly. */
export interface ClaudeProcess {
  /** Set once it, and all that it started, are gone and the terminal is ours again. */
  exit?: Exit;
  ended: Promise<void>;
  /** Where it writes its first conversation, for when no hook has said so. */
  findTranscript(): string | undefined;
  /** Marks its shell commands, by way of the script that it runs before each, so that they can be ended without it. */
  markCommands(envFile: string): void;
  endCommands(): Promise<void>;
  /** It is no longer the reaper's to end. */
  disown(): void;
  stop(): Promise<void>;
}

export interface Launch {
  program: string;
  /** The hook's command line. */
  hook: string[];
  promptFile: string;
  /** The conversation to carry on. */
  resume?: string;
}

/** Leaves the alternate screen, shows the cursor, and ends mouse, focus, paste and extended key reports. */
const PLAIN_SCREEN = '\x1b[?1049l\x1b[?25h\x1b[?1000;1002;1003;1004;1006;2004l\x1b[<u\x1b[>4m\x1b[0m';

export function startClaude(request: AgentRequest, launch: Launch): ClaudeProcess {
  const { supervisor, env, cwd } = request;
  const sessionId = launch.resume ?? crypto.randomUUID();
  const commandMark = `${supervisor.marker}.commands.`;
  let untrack = () => {};
  const child = startChild({
    argv: commandLine(request, launch, sessionId),
    cwd,
    env: {
      ...withAgentPath(env),
      // Commands, sub-agents and conversations in the background would go on editing during the check.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      CLAUDE_CODE_DISABLE_AGENT_VIEW: '1',
      // A hook has no environment of its own, and the editor's program is Node only with this.
      ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }),
    },
    inheritTerminal: true,
    supervisor: { marker: supervisor.marker, track: (pid) => (untrack = supervisor.track(pid)) },
  });

  const claude: ClaudeProcess = {
    ended: child.ended.then((exit) => {
      if (exit.signal) restoreTerminal();
      claude.exit = exit;
    }),
    findTranscript: () =>
      pathsIn(join(AGENT_HOMES.claude(env), 'projects'))
        .map((project) => join(project, `${sessionId}.jsonl`))
        .find((path) => existsSync(path)),
    markCommands(envFile) {
      const mark = `export ${MARKS_VARIABLE}="$${MARKS_VARIABLE},${commandMark}"`;
      if (envFile) appendFileSync(envFile, `\n${mark}\nunset ELECTRON_RUN_AS_NODE\n`);
    },
    endCommands: () => processTree(commandMark, [], child.pid).end(),
    disown: () => untrack(),
    stop: () => child.stop().then(() => claude.ended),
  };
  return claude;
}

function commandLine(request: AgentRequest, { program, hook, promptFile, resume }: Launch, sessionId: string) {
  const { flags, settings } = makerPermissions(request);
  const allSettings = JSON.stringify({ ...settings, ...hookSettings(hook) });
  return [
    ...[program, ...flags, resume ? '--resume' : '--session-id', sessionId],
    ...['--settings', writeSideFile(request.scratch, 'claude-interactive.json', allSettings)],
    ...(request.model ? ['--model', request.model] : []),
    ...request.args,
    // Stdin is the keyboard, and an argument has a limit and shows in `ps`. Claude Code attaches a file that is mentioned.
    ...['--', `Do what @"${promptFile}" says.`],
  ];
}

/** A program that is killed outright leaves the terminal as it had set it. */
function restoreTerminal(): void {
  process.stdout.write(PLAIN_SCREEN);
  if (process.platform !== 'win32') spawnSync('stty', ['sane'], { stdio: ['inherit', 'ignore', 'ignore'] });
}
