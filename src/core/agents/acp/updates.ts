import { relative, resolve } from 'node:path';
import type {
  RequestPermissionOutcome,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import type { AgentRequest } from '../agent.ts';
import type { Reporter } from '../conversation.ts';
import { commandOf, isPermitted, pathsOf } from './permissions.ts';

interface Updates {
  updated(update: SessionUpdate): void;
  answer(question: RequestPermissionRequest): RequestPermissionOutcome;
  /** Reports the message that has been arriving in pieces. */
  flush(): void;
  /** Whether the agent has said and done nothing since a denial. Each denial counts once. */
  takeUnansweredDenial(): boolean;
}

/** Turns a session's messages and tool calls into reports, and answers its requests for permission. */
export function followUpdates(request: AgentRequest, report: Reporter): Updates {
  const calls = new Map<string, ToolCallUpdate>();
  const [shown, running] = [new Set<string>(), new Set<string>()];
  let message = '';
  let wasJustDenied = false;

  const flush = () => {
    if (message.trim()) wasJustDenied = false;
    report.said(message);
    message = '';
  };

  /** An update holds only what has changed. */
  const merge = (update: ToolCallUpdate): ToolCallUpdate => {
    const changes = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    const call = { ...calls.get(update.toolCallId), ...Object.fromEntries(changes), toolCallId: update.toolCallId };
    calls.set(call.toolCallId, call);
    return call;
  };

  const show = (call: ToolCallUpdate) => {
    if (shown.has(call.toolCallId)) return;
    flush();
    wasJustDenied = false;
    shown.add(call.toolCallId);
    running.add(call.toolCallId);
    const paths = pathsOf(call).map((path) => relative(request.cwd, resolve(request.cwd, path)));
    const text = call.kind === 'execute' ? commandOf(call) : paths.join(', ') || call.title;
    report.toolStarted(call.toolCallId, call.kind ?? 'tool', text ?? '');
  };

  const end = ({ toolCallId }: ToolCallUpdate) => {
    report.toolEnded(toolCallId);
    if (running.delete(toolCallId) && running.size === 0) report.continuing();
  };

  return {
    flush,
    takeUnansweredDenial() {
      const was = wasJustDenied;
      wasJustDenied = false;
      return was;
    },
    updated(update) {
      if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
        message += update.content.text;
      if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
      const call = merge(update);
      // A pending call may not have its input yet.
      if (call.status !== 'pending') show(call);
      if (call.status === 'completed' || call.status === 'failed') end(call);
    },
    answer({ toolCall, options }) {
      const call = merge(toolCall);
      show(call);
      const isAllowed = isPermitted(call, request);
      if (!isAllowed) {
        if (call.kind === 'execute') report.denied(commandOf(call));
        wasJustDenied = true;
        end(call);
      }
      // "Always" would be saved in the person's own settings.
      const option = options.find(({ kind }) => kind === (isAllowed ? 'allow_once' : 'reject_once'));
      return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' };
    },
  };
}
