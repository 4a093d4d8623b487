import type { RunEvent, RunInfo, Wait } from './events.ts';
import { totalSpend } from './spend.ts';
import { type AttemptState, ownOf, type RunState, type Turn, withTurnsLast } from './state.ts';

/** What all attempts have in common. Whatever else an attempt's event changes, it changes for that attempt alone. */
const SHARED = new Set<string>([
  'turns',
  'invocations',
  'spend',
  'workMs',
  'notices',
  'theirs',
  'items',
  'attempts',
  'lastMerged',
] satisfies (keyof RunState)[]);

/** A journal's events as one state, or `null` if it never got as far as `run.started`. */
export function foldRun(events: Iterable<RunEvent>): RunState | null {
  let state: RunState | null = null;
  for (const event of events) state = applyEvent(state, event);
  return state;
}

export function applyEvent(state: RunState | null, event: RunEvent): RunState | null {
  if (state === null) return event.type === 'run.started' ? initialState(event) : null;
  if (state.ending) return state;
  const next = { ...state, updatedAt: event.at, copying: undefined, checking: undefined, step: undefined };
  const { attempt = state.chosen } = event;
  if (attempt === undefined || attempt === state.chosen) return { ...next, ...changeFor(state, { ...event, attempt }) };
  return applyToAttempt(next, event, attempt);
}

function applyToAttempt(state: RunState, event: RunEvent, number: number): RunState {
  if (event.type === 'attempt.chosen') {
    return { ...withTurnsLast(state, number), ...ownOf(state, number), wait: null, chosen: number };
  }
  const before = { ...ownOf(state, number), copying: undefined, checking: undefined, step: undefined };
  const change = Object.entries(changeFor({ ...state, ...before }, event));
  const own = { ...before, ...Object.fromEntries(change.filter(([key]) => !SHARED.has(key))) };
  const next: RunState = { ...state, ...Object.fromEntries(change.filter(([key]) => SHARED.has(key))) };
  const attempts = next.attempts?.map((each) => (each.number === number ? { ...each, own } : each));
  return { ...next, attempts, phase: 'making', wait: waitOfAll({ ...next, attempts }) };
}

/** The run itself waits only while none of its attempts is in the middle of a turn, and then as long as any of them. */
function waitOfAll({ attempts = [], turns }: RunState): Wait | null {
  const live = attempts.filter(({ ending }) => !ending);
  const isAtWork = ({ number, own }: AttemptState) => {
    const turn = turns.findLast(({ attempt }) => attempt === number);
    return !own.wait && turn !== undefined && !turn.outcome && !turn.unused;
  };
  const waits = live.some(isAtWork) ? [] : live.flatMap(({ own }) => own.wait ?? []);
  return waits.toSorted((a, b) => a.until.localeCompare(b.until)).at(-1) ?? null;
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
    pullRequests: info.pullRequests,
    ending: null,
  };
}

function withAgents(info: RunInfo, { maker, checker }: Pick<RunInfo, 'maker' | 'checker'>): RunInfo {
  const isSame = ({ name, model, command }: RunInfo['maker']) =>
    name === maker.name && model === maker.model && command === maker.command;
  return { ...info, maker, checker, permissions: info.laterMakers?.find(isSame)?.permissions ?? info.permissions };
}

function changeFor(state: RunState, { v, seq, at, attempt, ...fact }: RunEvent): Partial<RunState> {
  const inAttempt = (change: Partial<AttemptState>) =>
    state.attempts?.map((each) => (each.number === attempt ? { ...each, ...change } : each));
  const inTurn = (number: number, change: Partial<Turn>) =>
    state.turns.map((turn) => (turn.number === number ? { ...turn, ...change } : turn));

  switch (fact.type) {
    case 'work.started':
      return { start: fact.start, origin: fact.origin, inherited: fact.inherited };
    case 'origin.moved':
      return { origin: fact.origin, checkpoint: fact.checkpoint };
    case 'check.started':
      return { phase: 'checking' };
    case 'check.progress':
      return { checking: { ms: fact.ms, lastMs: fact.lastMs } };
    case 'review.started':
      return { phase: 'reviewing' };
    case 'check.ended': {
      const { type, turn, ...check } = fact;
      if (turn === 0) return { firstCheck: check };
      const known = state.turns.find(({ number }) => number === turn);
      // A second result for the same tree, such as that of CI, is still about the maker's work.
      const isOfOtherFiles = known?.outcome && (check.tree === undefined || check.tree !== known.check?.tree);
      return {
        turns: inTurn(turn, { check, ...(isOfOtherFiles && { makersCheck: known.makersCheck ?? known.check }) }),
      };
    }
    case 'turn.started': {
      const turn = { number: fact.turn, startedAt: at, before: fact.snapshot, item: fact.item, spend: totalSpend([]) };
      return { phase: 'making', turns: [...state.turns, attempt ? { ...turn, attempt } : turn] };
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
    case 'pause.asked':
      return { pauseAsked: fact.asked };
    case 'wait.ended':
      return { wait: null };
    case 'notice':
      return { notices: [...state.notices, fact.text] };
    case 'note':
      return { notes: [...state.notes, { turn: state.turns.length, text: fact.text, question: fact.question }] };
    case 'file.saved':
      return { theirs: [...new Set([...state.theirs, fact.path])] };
    case 'copy.progress':
      return { copying: { done: fact.done, total: fact.total } };
    case 'step.started':
      return { step: fact.text };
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
    case 'attempt.started': {
      const attempts = [...(state.attempts ?? []), { number: attempt ?? 0, from: fact.from, own: {} }];
      return { attempts, info: withAgents(state.info, fact) };
    }
    case 'attempt.merged':
      return { attempts: inAttempt({ from: fact.from }), lastMerged: attempt };
    case 'attempt.ended': {
      const { type, ...ending } = fact;
      return { attempts: inAttempt({ ending }) };
    }
    case 'maker.changed': {
      const { why, undone } = fact;
      const unused = !state.turns.find(({ number }) => number === fact.turn)?.outcome;
      const turns = inTurn(fact.turn, { takeover: { from: state.info.maker, why }, unused }).map((turn) =>
        undone.includes(turn.number) ? { ...turn, undone: true } : turn,
      );
      return { turns, stall: 0, info: withAgents(state.info, fact) };
    }
    case 'item.changed': {
      const { type, ...changed } = fact;
      return { items: state.items.map((item) => (item.id === changed.id ? changed : item)) };
    }
    case 'pull.changed':
      return { pullRequests: (state.pullRequests ?? []).toSpliced(fact.index, 1, fact.pull) };
    case 'run.ended': {
      const { type, runId, ...ending } = fact;
      return { phase: 'ended', wait: null, workMs: ending.workMs, ending };
    }
    default:
      return {};
  }
}
