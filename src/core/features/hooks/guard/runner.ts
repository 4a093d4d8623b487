import type { AgentRequest, AgentResult } from '../../../agents/agent.ts';
import type { ConfiguredAgent } from '../../../engine/agents.ts';
import { questionIn } from '../../../engine/make.ts';
import { DEFAULT_CAPS } from '../../../model/caps.ts';
import { outcomeSentence, outcomeTitle } from '../../../model/outcome.ts';
import { UNKNOWN_SPEND } from '../../../model/spend.ts';
import type { RunState } from '../../../model/state.ts';
import { oneLine } from '../../../present/terminal/text.ts';
import { poll } from '../../../store/poll.ts';
import { startRun } from '../../start.ts';
import { openMailbox } from '../mailbox.ts';
import { hookedAgent } from './agents.ts';
import { readConversations } from './conversations.ts';
import { guardFor } from './guarded-folders.ts';
import type { GuardRunRequest, RunnerReply } from './hook.ts';
import { SENT_BACK } from './hook.ts';

const LOOK_FOR_STOP_MS = 50;
const FIRST_CALL_MS = 10_000;

/**
 * One stretch of the person's own conversation as a run. The agent's changes are there already, and get the first check.
 * Each turn then answers the hook that waits, and lasts until the agent stops again.
 */
export async function runGuardedStretch([given = '']: string[], self: string[]): Promise<void> {
  const { agent, id, folder, runId, since, mailbox: mailboxFolder }: GuardRunRequest = JSON.parse(given);
  const mailbox = openMailbox(mailboxFolder);
  const gone = new AbortController();
  const reply = (answer: Partial<RunnerReply>) => mailbox.waiting().map((call) => call.answer(answer)).length > 0;
  const nextStop = async (signal: AbortSignal) => {
    await poll(LOOK_FOR_STOP_MS, () => mailbox.waiting().length > 0, signal);
    return mailbox.waiting()[0];
  };

  const invoke = async ({ prompt, signal }: AgentRequest): Promise<AgentResult> => {
    // With no hook waiting, the person has interrupted it or the agent has timed it out.
    if (!reply({ sendBack: `${SENT_BACK}\n\n${prompt}` })) gone.abort();
    const stop = await nextStop(signal);
    const message = stop?.message ?? '';
    const question = questionToPerson(message);
    return {
      message: question ? `${message}\nBLOCKED: ${question}` : message,
      spend: UNKNOWN_SPEND,
      denied: [],
      cut: stop ? undefined : 'stop',
    };
  };

  try {
    const first = await nextStop(AbortSignal.timeout(FIRST_CALL_MS));
    const guard = guardFor(agent, folder);
    if (!first || !guard) return;
    const { title, mostSendBacks = Infinity } = hookedAgent(agent);
    const { caps } = guard.loop;
    const loop = { ...guard.loop, caps: { ...caps, turns: Math.min(caps.turns ?? DEFAULT_CAPS.turns, mostSendBacks) } };
    const maker: ConfiguredAgent = {
      agent: {
        name: agent,
        title,
        describePermissions: () => ['whatever you allow it in your own conversation'],
        converse: () => Promise.reject(new Error('Donewhen does not start this agent.')),
      },
      label: { name: agent },
      settings: { args: [], permissions: 'full', allow: [] },
      invoke,
      resumes: false,
    };
    // An agent that asks the person something is let through, with the truth about where its work stands.
    const ignored = readConversations(guard.root)[id]?.ignored ?? [];
    const checkOnly = Boolean(questionToPerson(first.message) ?? questionIn(first.message));
    const state = await startRun({
      folder,
      loop,
      runId,
      self,
      signal: gone.signal,
      checkOnly,
      conversation: { since, ignored, maker },
    });
    reply({ verdict: verdictOf(state), judged: state.ending?.snapshot });
  } catch (error) {
    reply({ verdict: `Donewhen · Not proven: ${(error as Error).message}` });
  } finally {
    mailbox.close();
  }
}

function questionToPerson(message: string): string | undefined {
  const lastLine = message.trim().split('\n').at(-1) ?? '';
  return /[?？][\s*_"')]*$/.test(lastLine) ? lastLine : undefined;
}

function verdictOf(state: RunState): string {
  const { ending } = state;
  if (!ending) return 'Donewhen · Not proven: the run has no ending.';
  const title = ending.outcome === 'done' ? 'Proven' : `Not proven (${outcomeTitle(ending)})`;
  return `Donewhen · ${title}. ${oneLine(outcomeSentence(state, ending))}`;
}
