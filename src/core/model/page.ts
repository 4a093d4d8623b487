import type { Changes } from './changes.ts';
import type { Activity, RunEvent } from './events.ts';
import type { Offer } from './outcome.ts';
import type { Span } from './spans.ts';
import type { RunState } from './state.ts';

/** The bulky parts of a run, which the report page asks for when they come into view. */
interface DetailRequests {
  diff: Span & { path?: string };
  prompt: { turn: number };
  log: { file: string };
  activity: { turn: number };
}

export interface Details {
  diff: { changes: Changes; patch: string; truncated: boolean };
  prompt: string;
  log: string;
  activity: Activity[];
}

export type DetailKind = keyof Details;
export type DetailRequest<K extends DetailKind = DetailKind> = { [P in K]: { kind: P } & DetailRequests[P] }[K];
export type DetailReply<K extends DetailKind = DetailKind> = { value: Details[K] } | { problem: string };

/** What a button on the page asks the editor to do. */
export type PageAction =
  | { action: Offer | 'cancel' | 'pause' | 'resume' | 'note' | 'export' | 'open-next' | 'open-previous' }
  | { action: 'open-changes' | 'restore'; turn?: number; path?: string }
  | { action: 'open-file'; path: string; line?: number };

export type FromPage = { type: 'ready' } | { type: 'load'; request: DetailRequest } | ({ type: 'act' } & PageAction);

export type ToPage =
  | ({ type: 'run' } & RunView)
  /** Agents' lines come far more often than events do, and a long run's state is large. */
  | { type: 'recent'; recent: Activity[] }
  | { type: 'detail'; key: string; reply: DetailReply }
  | { type: 'gone'; problem: string };

export interface RunView {
  state: RunState;
  /** The latest of what the agents are doing, while the run is live. */
  recent: Activity[];
  /** Whether a later run has taken this one up, which leaves nothing to decide here. */
  continued: boolean;
  clock: Clock;
}

/** Working time between turns' ends: `workMs` up to the moment `since`, which is `null` while the clock stands. */
export interface Clock {
  workMs: number;
  since: number | null;
}

/** What an exported page carries inside it. */
export interface EmbeddedRun {
  state: RunState;
  details: Record<string, DetailReply>;
}

export const EMBEDDED_RUN_ID = 'run';

export function detailKey(request: DetailRequest): string {
  return JSON.stringify(Object.fromEntries(Object.entries(request).sort()));
}

export const STOPPED_CLOCK: Clock = { workMs: 0, since: null };

export function readClock({ workMs, since }: Clock, now: number): number {
  return since === null ? workMs : workMs + Math.max(now - since, 0);
}

export function advanceClock(clock: Clock, event: RunEvent): Clock {
  const at = Date.parse(event.at);
  switch (event.type) {
    case 'run.started':
    case 'wait.ended':
      return { workMs: clock.workMs, since: at };
    case 'wait.started':
      return { workMs: readClock(clock, at), since: null };
    case 'turn.ended':
      return { workMs: event.workMs, since: at };
    case 'run.ended':
      return { workMs: event.workMs, since: null };
    default:
      return clock;
  }
}
