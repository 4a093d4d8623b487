import type { AgentFault } from '../model/check.ts';
import { clip } from '../model/format.ts';

/** An agent may retry a passing error this many times by itself, which keeps its context. Then Donewhen waits. */
const OWN_RETRIES = 2;
const LONGEST_OWN_WAIT_MS = 5000;
const LONGEST_RESET_MS = 366 * 24 * 3600_000;

/** The fault that an HTTP status from the model's server stands for. */
export function faultForStatus(status: number | undefined, message: string, waitMs?: number): AgentFault {
  const fault = {
    kind: kindOf(status),
    message: clip(message.trim(), 1000) || `the model's server answered ${status}`,
  };
  if (fault.kind !== 'rate-limit' || !waitMs || waitMs < 0 || waitMs > LONGEST_RESET_MS) return fault;
  return { ...fault, resetsAt: new Date(Date.now() + waitMs).toISOString() };
}

/** Whether to leave an agent to its own retry. Left alone, some retry even a bad key for minutes. */
export function mayRetry({ kind }: AgentFault, attempt: number, waitMs = 0): boolean {
  return kind !== 'auth' && kind !== 'billing' && attempt <= OWN_RETRIES && waitMs <= LONGEST_OWN_WAIT_MS;
}

/** Stands in for the status where the server could not be reached, which is worth waiting out like an overload. */
export const UNREACHABLE = 503;

function kindOf(status = 0): AgentFault['kind'] {
  if (status === 401 || status === 403) return 'auth';
  if (status === 402) return 'billing';
  if (status === 429) return 'rate-limit';
  return status === 408 || status >= 500 ? 'overload' : 'crash';
}
