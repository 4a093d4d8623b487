import type { AgentFault } from '../../model/check.ts';
import type { Reporter } from '../conversation.ts';
import { describeInput, type Handlers } from '../events.ts';
import { faultForStatus, mayRetry, UNREACHABLE } from '../faults.ts';
import { textAt, valueAt } from '../json.ts';
import type { Chat } from './chat.ts';

const NOT_LOGGED_IN = 41;
const STATUSES = [401, 402, 403, 429, 500, 502, 503, 504];
/** Its first pause before a retry, at the least. */
const BACKOFF_MS = 5000;

export function geminiEvents(chat: Chat, report: Reporter): { handlers: Handlers; flush(): void; error(): unknown } {
  const running = new Map<string, string>();
  let text = '';
  let error: unknown;

  // Text comes in pieces, with no event for the end of a message.
  const flush = () => {
    report.said(text);
    text = '';
  };

  const handlers: Handlers = {
    init(event) {
      report.session(textAt(event, 'session_id'));
      chat.started(textAt(event, 'session_id'));
    },
    message(event) {
      if (textAt(event, 'role') === 'assistant') text += textAt(event, 'content');
    },
    tool_use(event) {
      flush();
      const id = textAt(event, 'tool_id');
      running.set(id, textAt(event, 'parameters.command'));
      report.toolStarted(id, textAt(event, 'tool_name'), describeInput(valueAt(event, 'parameters')));
    },
    tool_result(event) {
      const id = textAt(event, 'tool_id');
      // With no command allowed, the shell tool is not there at all.
      if (/^(policy_violation|tool_not_registered)$/.test(textAt(event, 'error.type')))
        report.denied(running.get(id) ?? '');
      running.delete(id);
      report.toolEnded(id);
      chat.read();
      if (running.size === 0) report.continuing();
    },
    result(event) {
      flush();
      chat.ended(valueAt(event, 'stats'));
      error = valueAt(event, 'error');
      if (textAt(event, 'status') === 'success') report.finished();
    },
  };
  return { handlers, flush, error: () => error };
}

/** It tells of a retry only in a line of its log. */
export function retryFault(line: string): AgentFault | undefined {
  const [, attempt, rest = ''] = /^Attempt (\d+) failed(.*)/.exec(line) ?? [];
  if (!attempt) return undefined;
  const waitMs = Number(/Retrying after (\d+)ms/.exec(rest)?.[1]) || undefined;
  const status = Number(/^ with (?:status )?(\d{3})/.exec(rest)?.[1]) || (waitMs ? 429 : UNREACHABLE);
  const fault = faultForStatus(status, '', waitMs);
  return status !== 429 && mayRetry(fault, Number(attempt), BACKOFF_MS * Number(attempt)) ? undefined : fault;
}

/** `error` is that of its result event, which has no status. The exit code is the status, modulo 256. */
export function exitFault(exitCode: number | null, error: unknown, stderr: string): AgentFault | undefined {
  if (exitCode === NOT_LOGGED_IN) return faultForStatus(401, stderr.split('\n').at(-1) ?? '');
  const message = textAt(error, 'message');
  if (!message) return undefined;
  if (/QuotaError$/.test(textAt(error, 'type'))) return faultForStatus(429, message);
  // Google answers a bad key with a 400.
  if (/API key (not valid|expired)|API_KEY_INVALID/.test(message)) return faultForStatus(401, message);
  return faultForStatus(
    STATUSES.find((status) => status % 256 === exitCode),
    message,
  );
}
