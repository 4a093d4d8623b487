import { faultForError } from '../../agents/claude/events.ts';
import type { Reporter } from '../../agents/conversation.ts';
import type { WaitingCall } from './mailbox.ts';
import { goOn } from './protocol.ts';
import type { Session } from './session.ts';

export interface Turn {
  session: Session;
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
export function isAheadOfTranscript({ responses, written }: Session, { event, toolId }: WaitingCall): boolean {
  return event === 'Stop' ? responses === 0 : event === 'PostToolBatch' && !written.has(toolId);
}

/**
 * Deals with one call during a turn. One that ends the turn gets no answer: it holds Claude Code still during the
 * check, and then carries the next prompt or the verdict.
 */
export function takeCall(turn: Turn, call: WaitingCall): void {
  if (call.fromSubagent) takeFromSubagent(turn, call);
  else if (call.event === 'SessionStart') takeStart(turn, call);
  else if (call.event === 'StopFailure') takeFailure(turn, call);
  else takeStep(turn, call);
}

function takeStep({ session, report, status }: Turn, call: WaitingCall): void {
  session.stuckOn = undefined;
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
  session.undelivered = undefined;
  session.hasBegun = true;
}

function takeFromSubagent({ report }: Turn, call: WaitingCall): void {
  if (call.event !== 'PostToolBatch' || report.continuing()) call.answer();
}

function takeStart({ session, prompt, status }: Turn, call: WaitingCall): void {
  // A later start is a conversation that was cleared, compacted or exchanged for another. The goal still stands.
  const isLater = session.id !== undefined;
  session.id = call.sessionId;
  session.undelivered = undefined;
  session.transcripts.add(call.transcript, isLater ? call.at : 0);
  session.claude.markCommands(call.envFile);
  call.answer(isLater ? goOn(call, prompt, status()) : { systemMessage: status() });
}

/** Claude Code has given up its own retries, and takes no notice of the answer. */
function takeFailure({ session, report }: Turn, call: WaitingCall): void {
  const fault = faultForError(call.error, undefined, call.message || call.error);
  session.stuckOn = { ...fault, ...(fault.kind === 'crash' && { final: true }) };
  call.answer();
  report.fault(session.stuckOn);
}
