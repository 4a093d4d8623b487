// Claude Code's side of the hooks: how they are declared, and what each event takes for an answer.
import type { HookCall } from './mailbox.ts';

/** Each event, with what Claude Code shows while it waits. */
const EVENTS = {
  SessionStart: undefined,
  UserPromptSubmit: 'Waiting for Donewhen',
  PreToolUse: undefined,
  PostToolBatch: undefined,
  Stop: 'Donewhen is checking',
  StopFailure: undefined,
};

/** Past its timeout a hook counts as having let the agent go. It must outlast the longest check, and a day's pause. */
const TIMEOUT_SECONDS = 7 * 24 * 3600;

/** With `args` no shell is involved, so there is nothing to quote and no need for bash. */
export function hookSettings([command, ...args]: string[]): object {
  const hooks = Object.entries(EVENTS).map(([event, statusMessage]) => [
    event,
    [{ hooks: [{ type: 'command', command, args, timeout: TIMEOUT_SECONDS, statusMessage }] }],
  ]);
  // Its limit on blocks would end a run that has turns left, and is no limit on an agent that uses tools.
  return { hooks: Object.fromEntries(hooks), env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: '0' } };
}

/** Lets the agent go on, with `prompt` before it. `status` is for the person. */
export function goOn({ event }: HookCall, prompt: string, status: string): object {
  const output =
    event === 'Stop'
      ? { decision: 'block', reason: prompt }
      : { hookSpecificOutput: { hookEventName: event, additionalContext: prompt } };
  return { ...output, systemMessage: status };
}

/** Stops the agent's work and leaves the person at the prompt. */
export function halt({ event }: HookCall, why: string): object {
  const refusal = { hookEventName: event, permissionDecision: 'deny', permissionDecisionReason: why };
  return { continue: false, stopReason: why, ...(event === 'PreToolUse' && { hookSpecificOutput: refusal }) };
}

/** Tells the person how the run ended. What they have just typed is theirs, and is not stopped. */
export function release(call: HookCall, verdict: string): object {
  const isTheirs = call.event === 'UserPromptSubmit' || call.event === 'SessionStart';
  // At a stop too, or another Stop hook could send the agent on past the cap.
  return isTheirs ? { systemMessage: verdict } : halt(call, verdict);
}

/** Whether its answer settles things. Work goes on after a sub-agent or a compaction, and a failure shows no answer. */
export function isLastWord({ event, fromSubagent }: HookCall): boolean {
  return !fromSubagent && event !== 'SessionStart' && event !== 'StopFailure';
}
