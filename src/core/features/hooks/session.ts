import type { AgentFault } from '../../model/events.ts';
import type { ClaudeProcess } from './claude-process.ts';
import type { Mailbox } from './mailbox.ts';
import type { Transcripts } from './transcripts.ts';

/** The one interactive Claude Code of a run, and what is known of it from turn to turn. */
export interface Session {
  claude: ClaudeProcess;
  mailbox: Mailbox;
  transcripts: Transcripts;
  /** The conversation on the screen, which `/clear` and `/resume` change. Unknown until a hook has called. */
  id?: string;
  /** The opening prompt has been let through. Before that, Claude Code may be asking whether to trust the folder. */
  hasBegun?: boolean;
  /** A prompt that the agent has yet to see. It goes with the next hook that can carry it. */
  undelivered?: string;
  /** The tools that were let through and have not finished. */
  running: Set<string>;
  /** The tools that the transcript has, and with them the cost of the response that called them. */
  written: Set<string>;
  /** How many responses the main agent has had since it was last let go on. */
  responses: number;
  /** The error that has left it at its prompt. Only the person can make it try again. */
  stuckOn?: AgentFault;
  /** It had to be closed in order to end a turn. */
  isClosedByUs?: boolean;
}
