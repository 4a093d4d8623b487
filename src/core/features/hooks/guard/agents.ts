import { join } from 'node:path';
import { textAt } from '../../../agents/json.ts';
import { AGENT_HOMES, homeOf } from '../../../agents/side-files.ts';
import type { Environment } from '../../../process/environment.ts';

/** What Donewhen listens for, whatever an agent calls it. */
export type GuardEvent = 'message' | 'before-tool' | 'after-tool' | 'stop' | 'end';

/** For the agent that wants to stop: more work, or else a last word for the person. */
export type GuardAnswer = { sendBack: string } | { verdict: string };

/** How an agent's personal settings declare a hook, and how it takes an answer. */
export interface HookedAgent {
  title: string;
  settingsFile(env: Environment): string;
  /** Set beside `hooks` in a file that does not have them. */
  header?: Record<string, unknown>;
  events: Record<GuardEvent, string>;
  entry(command: string, timeoutSeconds: number): object;
  /** It takes no notice of a hook that has sent it back this many times in a row. */
  mostSendBacks?: number;
  answer(answer: GuardAnswer): object;
}

const CLAUDE_EVENTS = {
  message: 'UserPromptSubmit',
  'before-tool': 'PreToolUse',
  'after-tool': 'PostToolUse',
  stop: 'Stop',
  end: 'SessionEnd',
};

const grouped = (command: string, timeout: number) => ({ hooks: [{ type: 'command', command, timeout }] });

function blockOrTell(answer: GuardAnswer): object {
  return 'sendBack' in answer ? { decision: 'block', reason: answer.sendBack } : { systemMessage: answer.verdict };
}

export const HOOKED_AGENTS = {
  claude: {
    title: 'Claude Code',
    settingsFile: (env) => join(AGENT_HOMES.claude(env), 'settings.json'),
    events: CLAUDE_EVENTS,
    entry: grouped,
    mostSendBacks: 8,
    answer: blockOrTell,
  },
  codex: {
    title: 'Codex',
    settingsFile: (env) => join(AGENT_HOMES.codex(env), 'hooks.json'),
    events: CLAUDE_EVENTS,
    entry: grouped,
    answer: blockOrTell,
  },
  gemini: {
    title: 'Gemini CLI',
    settingsFile: (env) => join(AGENT_HOMES.gemini(env), 'settings.json'),
    events: {
      message: 'BeforeAgent',
      'before-tool': 'BeforeTool',
      'after-tool': 'AfterTool',
      stop: 'AfterAgent',
      end: 'SessionEnd',
    },
    entry: (command, seconds) => grouped(command, seconds * 1000),
    answer: blockOrTell,
  },
  // VS Code's agent chat reads the same file, and takes its answer from `hookSpecificOutput`.
  copilot: {
    title: "Copilot CLI and VS Code's agent chat",
    settingsFile: (env) => join(AGENT_HOMES.copilot(env), 'hooks', 'donewhen.json'),
    header: { version: 1 },
    events: CLAUDE_EVENTS,
    entry: (command, timeout) => ({ type: 'command', command, timeout, timeoutSec: timeout }),
    mostSendBacks: 8,
    answer: (answer) => ({
      ...blockOrTell(answer),
      ...('sendBack' in answer && { hookSpecificOutput: { hookEventName: 'Stop', ...blockOrTell(answer) } }),
    }),
  },
  cursor: {
    title: 'Cursor',
    settingsFile: (env) => join(homeOf(env), '.cursor', 'hooks.json'),
    header: { version: 1 },
    events: {
      message: 'beforeSubmitPrompt',
      'before-tool': 'preToolUse',
      'after-tool': 'postToolUse',
      stop: 'stop',
      end: 'sessionEnd',
    },
    entry: (command, timeout) => ({ command, timeout, loop_limit: null }),
    answer: (answer) => ('sendBack' in answer ? { followup_message: answer.sendBack } : {}),
  },
} satisfies Record<string, HookedAgent>;

export type HookedName = keyof typeof HOOKED_AGENTS;

export function hookedAgent(name: HookedName): HookedAgent {
  return HOOKED_AGENTS[name];
}

/** What a hook was told, in the terms that all the agents share. */
export function readHookInput(input: unknown) {
  const first = (...paths: string[]) => paths.map((path) => textAt(input, path)).find(Boolean) ?? '';
  return {
    sessionId: first('session_id', 'sessionId', 'conversation_id'),
    cwd: first('cwd', 'workspace_roots.0') || process.cwd(),
    prompt: first('prompt'),
    lastMessage: first('last_assistant_message', 'prompt_response'),
    wasInterrupted: first('status') === 'aborted',
    isFromCursor: first('cursor_version') !== '',
  };
}
