import { Readable, Writable } from 'node:stream';
import {
  type ClientContext,
  client,
  type NewSessionResponse,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk';
import type { AgentFault } from '../../model/check.ts';
import type { Child } from '../../process/child.ts';
import type { AgentRequest } from '../agent.ts';
import type { Reporter } from '../conversation.ts';
import { faultForStatus } from '../faults.ts';
import { textAt } from '../json.ts';
import type { KnownAgent } from './known.ts';
import { followSpend } from './spend.ts';
import { followUpdates } from './updates.ts';

const AUTH_REQUIRED = -32000;
/** Many agents stop at a denial, to hear from the person. They are told to carry on, a few times in a turn. */
const MOST_PROMPTS = 6;
const CARRY_ON = 'That is not allowed, and nobody is there to approve it. Carry on without it.';

/** The protocol has a code only for a missing login. Otherwise agents pass on the words of the model's server. */
const WORDINGS: [RegExp, number][] = [
  [/api.?key|unauthori[sz]ed|authenticat/i, 401],
  [/credit balance|billing/i, 402],
  [/rate.?limit|quota/i, 429],
  [/overloaded/i, 529],
];

/** One turn, in a new session. */
interface Session {
  start(child: Child): void;
  cancel(): void;
  isOver(): boolean;
}

export function openSession(known: KnownAgent, request: AgentRequest, report: Reporter): Session {
  const spend = followSpend(known, report);
  const updates = followUpdates(request, report);
  let sendCancel: (() => Promise<void>) | undefined;
  let [isCancelled, isOver] = [false, false];

  async function converse(agent: ClientContext): Promise<void> {
    await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
    const session = await agent.request('session/new', { cwd: request.cwd, mcpServers: [] });
    const { sessionId } = session;
    spend.model = await prepare(agent, session, request.model);
    if (isCancelled) return;
    sendCancel = () => agent.notify('session/cancel', { sessionId });
    for (let sent = 0; sent < MOST_PROMPTS; sent++) {
      const text = sent === 0 ? request.prompt : CARRY_ON;
      const response = await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      updates.flush();
      spend.ended(response);
      if (response.stopReason === 'refusal') report.notice(`${known.title}'s model refused to go on.`);
      if (isCancelled || !updates.takeUnansweredDenial() || !report.continuing()) break;
    }
    isOver = true;
    report.finished();
  }

  return {
    start({ stdin, stdout }) {
      if (!stdin || !stdout) return;
      client({ name: 'donewhen' })
        .onRequest('session/request_permission', ({ params }) => ({
          outcome: isCancelled ? { outcome: 'cancelled' } : updates.answer(params),
        }))
        .onNotification('session/update', ({ params }) => {
          spend.updated(params.update);
          updates.updated(params.update);
        })
        .connectWith(ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream), converse)
        // Any other error is a lost connection, which the agent's exit explains better.
        .catch((error) => error instanceof RequestError && report.fault(faultFor(error)))
        .finally(() => stdin.end());
    },
    cancel() {
      isCancelled = true;
      // An agent that cannot be told is ended by force.
      sendCancel?.().catch(() => {});
    },
    isOver: () => isOver,
  };
}

/** Makes the agent ask before it acts, and gives it the loop's model. Returns the model that it will use. */
async function prepare(agent: ClientContext, session: NewSessionResponse, wanted?: string) {
  const { sessionId, modes, configOptions } = session;
  if (modes?.currentModeId !== 'default' && modes?.availableModes.some(({ id }) => id === 'default'))
    await agent.request('session/set_mode', { sessionId, modeId: 'default' });

  const option = configOptions?.find(({ category }) => category === 'model');
  // Qwen Code writes `$runtime|openai|gpt-4.1(openai)`.
  if (!wanted) return textAt(option, 'currentValue').replace(/^.*\||\(.*\)$/g, '') || undefined;
  if (!option) throw new RequestError(0, 'it cannot be given a `model`. Name the model in the `acp` command');
  await agent.request('session/set_config_option', { sessionId, configId: option.id, value: wanted });
  return wanted;
}

function faultFor({ code, message, data }: RequestError): AgentFault {
  const text = [message, textAt(data, 'details') || textAt(data, 'message')].filter(Boolean).join(': ');
  const stated = /\b(40[1238]|429|5\d\d)\b/.exec(`${code} ${text}`)?.[1];
  const status = stated ? Number(stated) : WORDINGS.find(([wording]) => wording.test(text))?.[1];
  return faultForStatus(status ?? (code === AUTH_REQUIRED ? 401 : undefined), text);
}
