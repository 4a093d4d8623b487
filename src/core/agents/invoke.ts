import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { AgentFault } from '../model/check.ts';
import { totalSpend } from '../model/spend.ts';
import { type Exit, startChild } from '../process/child.ts';
import type { Agent, AgentRequest, AgentResult } from './agent.ts';
import type { Conversation } from './conversation.ts';
import { TICK_MS } from './invocation/brake.ts';
import { createRecord, type InvocationRecord } from './invocation/record.ts';
import { createTail } from './invocation/tail.ts';
import { loadPricer } from './spend/prices.ts';
import { readVerdict } from './verdict.ts';

/** How long an agent may stay after its result: a background command of its own can hold it for ever. */
const LINGER_MS = 3000;
const STDERR_BYTES = 2000;

/** Runs an agent once, within the request's limits. Whatever the agent does, the outcome is a value. */
export async function invokeAgent(agent: Agent, request: AgentRequest): Promise<AgentResult> {
  const result = await invokeOnce(agent, request);
  if (!request.resume || result.fault?.kind !== 'crash' || result.message || result.spend.costUsd) return result;
  // A session can expire or be deleted, and the prompt holds all that a fresh one needs.
  request.onNotice(`${agent.title} could not resume its session, so this turn starts a fresh one.`);
  return invokeOnce(agent, { ...request, resume: undefined });
}

async function invokeOnce(agent: Agent, request: AgentRequest): Promise<AgentResult> {
  const countsTokens = agent.program !== undefined;
  const record = createRecord(request, countsTokens ? await loadPricer(request.prices) : undefined);
  let conversation: Conversation;
  try {
    conversation = await agent.converse(await withAgentFile(agent, request), record.report);
  } catch (error) {
    const fault = crash(agent, { exitCode: null, signal: null, startError: (error as Error).message }, '');
    return { message: '', spend: totalSpend([]), fault, denied: [] };
  }
  if (request.signal.aborted) return { message: '', spend: totalSpend([]), cut: 'stop', denied: [] };

  await supervise(agent, request, conversation, record);

  const { message, cut, fault, session, answered } = record;
  if (answered) record.estimateIfUnread();
  const isFree = countsTokens && record.meter.spend().costUsd === null && fault && fault.kind !== 'crash';
  const spend = isFree ? totalSpend([]) : record.meter.spend();
  const hasVerdict = request.role === 'checker' && record.finishedAt !== undefined && !fault;
  const last = hasVerdict ? readVerdict(message) : undefined;
  const verdict = last?.pass ? readVerdict(record.transcript + message) : last;
  return {
    message,
    spend,
    denied: [...record.denied],
    ...(cut && { cut }),
    ...(fault && { fault }),
    ...(session && { session }),
    ...(verdict && { verdict }),
  };
}

/** Returns when the agent and everything that it started are gone. */
async function supervise(agent: Agent, request: AgentRequest, conversation: Conversation, record: InvocationRecord) {
  const { argv, cwd = request.cwd, input, polite } = conversation;
  const { supervisor, signal } = request;
  const env = { ...request.env, ...conversation.env };
  const child = startChild({ argv, cwd, env, input, keepStdinOpen: input === undefined, metered: true, supervisor });

  const stderr = createTail(STDERR_BYTES);
  child.stderr?.on('data', stderr.add).on('data', record.brake.heard);
  child.stdout?.on('data', record.brake.heard);
  conversation.listen(child);

  let stopped: Promise<void> | undefined;
  const stop = () => {
    stopped ??= child.stop(polite);
  };
  const cancel = () => {
    record.cutShort('stop');
    stop();
  };
  record.stopping.addEventListener('abort', stop);
  signal.addEventListener('abort', cancel);
  const ticker = setInterval(() => {
    conversation.poll?.(false);
    record.cutShort(record.brake.now());
    if (performance.now() - (record.finishedAt ?? Infinity) > LINGER_MS) stop();
  }, TICK_MS);

  const exit = await child.ended;
  clearInterval(ticker);
  signal.removeEventListener('abort', cancel);
  record.stopping.removeEventListener('abort', stop);
  conversation.poll?.(true);
  if (stopped) return stopped;
  conversation.exited?.(exit.exitCode, stderr.text());
  if (exit.exitCode !== 0 && record.finishedAt === undefined) record.report.fault(crash(agent, exit, stderr.text()));
}

function crash({ title }: Agent, { exitCode, signal, startError }: Exit, stderr: string): AgentFault {
  if (startError) return { kind: 'crash', message: `${title} could not be started: ${startError}` };
  const how = exitCode === null ? `was ended by ${signal}` : `exited with code ${exitCode}`;
  return { kind: 'crash', message: `${title} ${how}${stderr ? `: ${stderr}` : '.'}` };
}

/**
 * Puts a Claude Code agent file's instructions before the prompt, and takes its model unless the loop names another.
 * The file is never handed to the agent, so its `tools`, hooks and MCP servers have no effect.
 */
async function withAgentFile(agent: Agent, request: AgentRequest): Promise<AgentRequest> {
  if (!request.agentFile) return request;
  const text = new TextDecoder().decode(await readFile(resolve(request.cwd, request.agentFile)));
  const [header = '', fields = ''] = /^\s*---\s*\n(.*?)^---[ \t\r]*$/ms.exec(text) ?? [];
  const model = /^model:[ \t]*["']?([^\s"'#]+)/m.exec(fields)?.[1];
  const modelIsOpen = agent.name === 'claude' && (request.model ?? agent.checkerModel) === agent.checkerModel;
  return {
    ...request,
    prompt: `${text.slice(header.length).trim()}\n\n${request.prompt}`,
    ...(modelIsOpen && model && { model: model === 'inherit' ? undefined : model }),
  };
}
