import { faultForError } from '../../agents/claude/events.ts';
import type { Reporter } from '../../agents/conversation.ts';
import type { AgentFault } from '../../model/check.ts';
import type { ClaudeProcess } from './claude-process.ts';
import type { Mailbox, WaitingCall } from './mailbox.ts';
import { goOn } from './protocol.ts';
import type { Transcripts } from './transcripts.ts';

/** The one interactive Claude Code of a run, and what is known of it from turn to turn. */
export interface InteractiveSession {
  claude: ClaudeProcess;
  mailbox: Mailbox;
  transcripts: Transcripts;
  /** The conversation on the screen, which `/clear` and `/resume` change. Unknown until a hook has called. */
  id?: string;
  /** The opening prompt has been let through. Before that, Claude Code may be asking whether to trust the folder. */
  hasBegun?: boolean;
  /** A prompt that the agent has yet to see. It goes with the next hook that can carry it. */
  undelivered?: string;
  /**
   * The prompt that was last given to a hook, until a response shows that the agent has seen it. A hook that the person
   * has interrupted can live on for a moment and take an answer that Claude Code no longer reads.
   */
  unconfirmed?: string;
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

export interface InteractiveTurn {
  session: InteractiveSession;
  report: Reporter;
  prompt: string;
  /** For the person: the turn, the spend and the stall count. */
  status(): string;
}

/** Whether the call shows that no tool is at work. */
export function isBetweenTools({ event, fromSubagent }: WaitingCall): boolean {
  return !fromSubagent && (event === 'Stop' || event === 'PostToolBatch');
}

/** Whether the response that the call follows has yet to be counted. */
export function isAheadOfTranscript(
  { responses, written }: InteractiveSession,
  { event, toolId }: WaitingCall,
): boolean {
  return event === 'Stop' ? responses === 0 : event === 'PostToolBatch' && !written.has(toolId);
}

/**
 * Deals with one call during a turn. One that ends the turn gets no answer: it holds Claude Code still during the
 * check, and then carries the next prompt or the verdict.
 */
export function takeCall(turn: InteractiveTurn, call: WaitingCall): void {
  if (call.fromSubagent) takeFromSubagent(turn, call);
  else if (call.event === 'SessionStart') takeStart(turn, call);
  else if (call.event === 'StopFailure') takeFailure(turn, call);
  else takeStep(turn, call);
}

function takeStep({ session, report, status }: InteractiveTurn, call: WaitingCall): void {
  session.stuckOn = undefined;
  if (call.event === 'UserPromptSubmit') session.undelivered ??= session.unconfirmed;
  if (isBetweenTools(call)) session.running.clear();
  if (call.event === 'Stop' && session.undelivered === undefined) {
    report.message(call.message.trim());
    report.finished();
    return;
  }
  // A tool belongs to a response that is paid for. After any other event the model is asked again.
  if (call.event === 'PreToolUse') session.running.add(call.toolId);
  else if (report.continuing()) session.responses = 0;
  else return;
  call.answer(session.undelivered === undefined ? {} : goOn(call, session.undelivered, status()));
  session.unconfirmed = session.undelivered ?? session.unconfirmed;
  session.undelivered = undefined;
  session.hasBegun = true;
}

function takeFromSubagent({ report }: InteractiveTurn, call: WaitingCall): void {
  if (call.event !== 'PostToolBatch' || report.continuing()) call.answer();
}

function takeStart({ session, prompt, status }: InteractiveTurn, call: WaitingCall): void {
  // A later start is a conversation that was cleared, compacted or exchanged for another. The goal still stands.
  const isLater = session.id !== undefined;
  session.id = call.sessionId;
  session.undelivered = undefined;
  session.unconfirmed = undefined;
  session.transcripts.add(call.transcript, isLater ? call.at : 0);
  session.claude.markCommands(call.envFile);
  call.answer(isLater ? goOn(call, prompt, status()) : { systemMessage: status() });
}

/** Claude Code has given up its own retries, and takes no notice of the answer. */
function takeFailure({ session, report }: InteractiveTurn, call: WaitingCall): void {
  const fault = faultForError(call.error, undefined, call.message || call.error);
  session.stuckOn = { ...fault, ...(fault.kind === 'crash' && { final: true }) };
  call.answer();
  report.fault(session.stuckOn);
}
