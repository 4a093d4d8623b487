import type { Check } from './check.ts';
import type { Ending, Item, MakerOutcome, Role, RunEvent, RunInfo, TurnOutcome, Wait, WorkCopy } from './events.ts';
import { type Spend, totalSpend } from './spend.ts';

export interface Turn {
  number: number;
  startedAt: string;
  /** The snapshot that the maker started from. */
  before: string;
  item?: string;
  maker?: MakerOutcome;
  check?: Check;
  outcome?: TurnOutcome;
  spend: Spend;
}

/** Everything known about a run. Plain data, so that it can be sent to a webview as it is. */
export interface RunState {
  info: RunInfo;
  startedAt: string;
  /** The time of the latest event. */
  updatedAt: string;
  phase: 'starting' | 'making' | 'checking' | 'reviewing' | 'ended';
  /** The first snapshot, and the one that the work is judged against. */
  start: string | null;
  origin: string | null;
  /** Where the work not yet accepted begins, when that is later than the origin. */
  checkpoint?: string;
  inherited: string[];
  firstCheck: Check | null;
  turns: Turn[];
  /** `firstUsd` is the first sum that one reported: about what it costs to start it at all. */
  invocations: (Spend & { turn: number; by: Role; firstUsd: number | null })[];
  spend: Spend;
  stall: number;
  workMs: number;
  wait: Wait | null;
  notices: string[];
  /** Each with the turn that it arrived in. */
  notes: { turn: number; text: string }[];
  /** Files that the person saved during the run. */
  theirs: string[];
  /** Where the maker works, if not in the person's folder. */
  copy?: WorkCopy;
  /** While a copy is being made: how many files of how many. */
  copying?: { done: number; total: number };
  /** In a copy, the paths that are work to land. */
  touched?: string[];
  items: Item[];
  ending: Ending | null;
}

/** A journal's events as one state, or `null` if it never got as far as `run.started`. */
export function foldRun(events: Iterable<RunEvent>): RunState | null {
  let state: RunState | null = null;
  for (const event of events) state = applyEvent(state, event);
  return state;
}

export function applyEvent(state: RunState | null, event: RunEvent): RunState | null {
  if (state === null) return event.type === 'run.started' ? initialState(event) : null;
  return state.ending ? state : { ...state, updatedAt: event.at, copying: undefined, ...changeFor(state, event) };
}

/** Whether the maker works in a copy that stands in for the person's folder, which gets its files whatever the ending. */
export function returnsToUser({ copy, info }: RunState): boolean {
  return copy !== undefined && info.worktree === null;
}

/** The latest check that finished. */
export function lastCheck(state: RunState): Check | null {
  return state.turns.findLast((turn) => turn.check)?.check ?? state.firstCheck;
}

/** The latest snapshot that the journal names. */
export function lastSnapshot(state: RunState): string | null {
  const turn = state.turns.at(-1);
  return state.ending?.snapshot ?? turn?.outcome?.snapshot ?? turn?.maker?.snapshot ?? turn?.before ?? state.start;
}

function initialState({ type, v, seq, at, ...info }: RunEvent & { type: 'run.started' }): RunState {
  return {
    info,
    startedAt: at,
    updatedAt: at,
    phase: 'starting',
    start: null,
    origin: null,
    inherited: [],
    firstCheck: null,
    turns: [],
    invocations: [],
    spend: totalSpend([]),
    stall: 0,
    workMs: 0,
    wait: null,
    notices: [],
    notes: [],
    theirs: [],
    items: info.items,
    ending: null,
  };
}

function changeFor(state: RunState, { v, seq, at, ...fact }: RunEvent): Partial<RunState> {
  const inTurn = (number: number, change: Partial<Turn>) =>
    state.turns.map((turn) => (turn.number === number ? { ...turn, ...change } : turn));

  switch (fact.type) {
    case 'work.started':
      return { start: fact.start, origin: fact.origin, inherited: fact.inherited };
    case 'origin.moved':
      return { origin: fact.origin, checkpoint: fact.checkpoint };
    case 'check.started':
      return { phase: 'checking' };
    case 'review.started':
      return { phase: 'reviewing' };
    case 'check.ended': {
      const { type, turn, ...check } = fact;
      return turn === 0 ? { firstCheck: check } : { turns: inTurn(turn, { check }) };
    }
    case 'turn.started': {
      const turn = { number: fact.turn, startedAt: at, before: fact.snapshot, item: fact.item, spend: totalSpend([]) };
      return { phase: 'making', turns: [...state.turns, turn] };
    }
    case 'spend': {
      const { turn, by, costUsd, costBasis, tokens } = fact;
      const invocations = [...state.invocations];
      const nth = Math.min(fact.invocation, invocations.length);
      invocations[nth] = { turn, by, costUsd, costBasis, tokens, firstUsd: invocations[nth]?.firstUsd || costUsd };
      const spend = totalSpend(invocations.filter((invocation) => invocation.turn === turn));
      return { invocations, spend: totalSpend(invocations), turns: inTurn(turn, { spend }) };
    }
    case 'maker.ended': {
      const { type, turn, ...maker } = fact;
      return { turns: inTurn(turn, { maker }) };
    }
    case 'turn.ended': {
      const { type, turn, ...outcome } = fact;
      return { turns: inTurn(turn, { outcome }), stall: outcome.stall, workMs: outcome.workMs };
    }
    case 'wait.started':
      return { wait: { why: fact.why, text: fact.text, until: fact.until } };
    case 'wait.ended':
      return { wait: null };
    case 'notice':
      return { notices: [...state.notices, fact.text] };
    case 'note':
      return { notes: [...state.notes, { turn: state.turns.length, text: fact.text }] };
    case 'file.saved':
      return { theirs: [...new Set([...state.theirs, fact.path])] };
    case 'copy.progress':
      return { copying: { done: fact.done, total: fact.total } };
    case 'copy.opened': {
      const { type, isolated, ...copy } = fact;
      return { copy, info: { ...state.info, worktree: isolated ? copy.path : null } };
    }
    case 'copy.synced': {
      const { type, ...change } = fact;
      return { copy: state.copy && { ...state.copy, ...change } };
    }
    case 'files.touched':
      return { touched: [...(state.touched ?? []), ...fact.paths] };
    case 'items.listed':
      return { items: fact.items };
    case 'item.changed': {
      const { type, ...changed } = fact;
      return { items: state.items.map((item) => (item.id === changed.id ? changed : item)) };
    }
    case 'run.ended': {
      const { type, runId, ...ending } = fact;
      return { phase: 'ended', wait: null, workMs: ending.workMs, ending };
    }
    default:
      return {};
  }
}
