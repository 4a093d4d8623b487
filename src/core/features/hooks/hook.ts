import { text } from 'node:stream/consumers';
import { textAt } from '../../agents/json.ts';
import { askRunner } from './mailbox.ts';

/**
 * The process that Claude Code starts for each event. It decides nothing and records nothing: it passes the event to
 * the runner, and prints the answer. Whatever goes wrong, it exits 0 with an answer that holds nobody back.
 */
export async function answerHook([mailbox = '']: string[]): Promise<void> {
  process.stdout.on('error', () => {});
  const output = await relay(mailbox).catch(() => ({}));
  process.stdout.write(`${JSON.stringify(output)}\n`);
}

async function relay(mailbox: string): Promise<object> {
  const input: unknown = JSON.parse(await text(process.stdin));
  const event = textAt(input, 'hook_event_name');
  // The runner would take it for a step of the agent's, and hand it a prompt that nobody reads.
  if (!event) return {};
  return askRunner(mailbox, {
    event,
    at: Date.now(),
    sessionId: textAt(input, 'session_id'),
    transcript: textAt(input, 'transcript_path'),
    fromSubagent: textAt(input, 'agent_id') !== '',
    envFile: process.env.CLAUDE_ENV_FILE ?? '',
    toolId: textAt(input, 'tool_use_id') || textAt(input, 'tool_calls.0.tool_use_id'),
    message: textAt(input, 'last_assistant_message'),
    error: textAt(input, 'error'),
  });
}
