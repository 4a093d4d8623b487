import type { AgentFault } from '../../model/events.ts';
import { faultForStatus, mayRetry, UNREACHABLE } from '../faults.ts';
import { textAt } from '../json.ts';

const NOT_LOGGED_IN = 41;
const STATUSES = [401, 402, 403, 429, 500, 502, 503, 504];
/** Its first pause before a retry, at the least. */
const BACKOFF_MS = 5000;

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
