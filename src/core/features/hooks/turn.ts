import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentRequest, AgentResult } from '../../agents/agent.ts';
import { claude as claudeCli } from '../../agents/claude/claude.ts';
import { withOwnFaults } from '../../agents/cli-agent.ts';
import type { Reporter } from '../../agents/conversation.ts';
import { createRecord, type InvocationRecord } from '../../agents/invocation/record.ts';
import type { Pricer } from '../../agents/spend/prices.ts';
import type { AgentFault } from '../../model/check.ts';
import { totalSpend } from '../../model/spend.ts';
import type { Exit } from '../../process/child.ts';
import { poll } from '../../store/poll.ts';
import {
  type InteractiveSession,
  type InteractiveTurn,
  isAheadOfTranscript,
  isBetweenTools,
  takeCall,
} from './calls.ts';
import { LOOK_MS } from './mailbox.ts';
import { halt } from './protocol.ts';
import type { TranscriptReader } from './transcripts.ts';

/** The transcript is written in batches, so a hook can come a moment before the response that it follows. */
const TRANSCRIPT_LAG_MS = 2000;
const FIND_TRANSCRIPT_MS = 250;
/** A hook follows every response, but for a few that Claude Code asks for by itself when one was cut off. */
const MOST_UNHEARD_RESPONSES = 5;
/** How long a tool may outlast the end of its turn before Claude Code is closed. */
const WIND_DOWN_MS = 5000;

const HOOK_BROKEN: AgentFault = {
  kind: 'crash',
  final: true,
  message:
    "it does not run Donewhen's hook, so no cap could stop it, and it was closed. Update it, check that no setting " +
    'such as disableAllHooks turns hooks off, or run without --interactive',
};

/** One turn: until the agent stops, a limit or an error ends its work, or the person leaves. */
export async function watchTurn(
  session: InteractiveSession,
  request: AgentRequest,
  { pricer, status }: { pricer: Pricer; status(): string },
): Promise<AgentResult> {
  // A person may take their time at the prompt, and can see a hang for themselves.
  const record = createRecord({ ...request, limits: { ...request.limits, silenceMs: Infinity } }, pricer);
  const turn = { session, report: withOwnFaults(claudeCli, record.report), prompt: request.prompt, status };
  const read = transcriptReading(session, record);

  await followCalls(turn, record, read, request.signal);
  if (record.finishedAt === undefined) await windDown(session, read);

  const { message, cut, fault, answered, meter } = record;
  if (answered || record.finishedAt !== undefined) record.estimateIfUnread();
  return { message, spend: meter.spend().costUsd === null ? totalSpend([]) : meter.spend(), denied: [], cut, fault };
}

async function followCalls(turn: InteractiveTurn, record: InvocationRecord, read: () => void, signal: AbortSignal) {
  const { session, report } = turn;
  const { claude, mailbox } = session;
  const isOver = () => record.stopping.aborted || record.finishedAt !== undefined;

  do {
    read();
    if (claude.exit) return reportExit(claude.exit, report);
    if (session.responses > (session.hasBegun ? MOST_UNHEARD_RESPONSES : 0)) {
      report.fault(HOOK_BROKEN);
      await claude.stop();
      return read();
    }
    if (signal.aborted) return record.cutShort('stop');
    for (const call of mailbox.waiting()) {
      const mustWait = isAheadOfTranscript(session, call) && Math.abs(Date.now() - call.at) < TRANSCRIPT_LAG_MS;
      if (!mustWait && !isOver()) takeCall(turn, call);
    }
    if (session.stuckOn) report.fault(session.stuckOn);
    record.cutShort(record.brake.now());
  } while (!isOver() && (await sleep(LOOK_MS, true)));
}

/** No new tool starts while its hook waits. Those at work must end too, or they would edit during the check. */
async function windDown(session: InteractiveSession, read: () => void): Promise<void> {
  const { claude, mailbox, running } = session;
  const patience = AbortSignal.timeout(WIND_DOWN_MS);
  const isStill = () => {
    read();
    for (const call of mailbox.waiting()) {
      if (call.fromSubagent) call.answer(halt(call, 'Donewhen has ended this turn.'));
      else if (isBetweenTools(call)) running.clear();
    }
    return running.size === 0 || claude.exit !== undefined;
  };
  while (!isStill() && !patience.aborted) {
    await claude.endCommands();
    await poll(LOOK_MS, isStill, AbortSignal.timeout(200));
  }
  if (isStill()) return;
  session.isClosedByUs = true;
  await claude.stop();
  read();
}

function transcriptReading(session: InteractiveSession, { report }: InvocationRecord): () => void {
  const reader: TranscriptReader = {
    ...report,
    toolStarted(id, name, text) {
      session.written.add(id);
      report.toolStarted(id, name, text);
    },
    toolEnded(id) {
      session.running.delete(id);
      report.toolEnded(id);
    },
  };
  let searchedAt = 0;
  return () => {
    if (session.id === undefined && performance.now() - searchedAt > FIND_TRANSCRIPT_MS) {
      searchedAt = performance.now();
      const found = session.claude.findTranscript();
      if (found) session.transcripts.add(found);
    }
    const responses = session.transcripts.read(reader);
    session.responses += responses;
    if (responses > 0) session.unconfirmed = undefined;
  };
}

/** With exit code 0, the person has simply left. */
function reportExit({ exitCode, signal, startError }: Exit, report: Reporter): void {
  if (exitCode === 0) return;
  const how = exitCode === null ? `it was ended by ${signal}` : `it exited with code ${exitCode}`;
  report.fault({ kind: 'crash', final: true, message: startError ? `it could not be started: ${startError}` : how });
}
