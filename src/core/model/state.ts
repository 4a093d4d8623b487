import type { Check } from './check.ts';
import type {
  AttemptEnding,
  CheckProgress,
  Ending,
  Item,
  MakerOutcome,
  Role,
  RunEvent,
  RunInfo,
  Takeover,
  TurnOutcome,
  Wait,
  WorkCopy,
} from './events.ts';
import type { PullRequest } from './pull-request.ts';
import { type Spend, totalSpend } from './spend.ts';

export interface Turn {
  number: number;
  startedAt: string;
  /** The snapshot that the maker started from. */
  before: string;
  item?: string;
  maker?: MakerOutcome;
  check?: Check;
  /** Where the person's edits in a pause were checked afterwards: what the maker's own work had come to. */
  makersCheck?: Check;
  outcome?: TurnOutcome;
  spend: Spend;
  attempt?: number;
  /** The next agent took over after this turn. */
  takeover?: Takeover;
  /** Its edits were taken back for the next agent. */
  undone?: boolean;
  /** Its agent could not begin, and another took over, so it counts against no cap. */
  unused?: boolean;
}

export interface AttemptState {
  number: number;
  from: string;
  ending?: AttemptEnding;
  /** The parts of the run's state that this attempt has its own version of. */
  own: Partial<RunState>;
}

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
  notes: { turn: number; text: string; question?: string }[];
  /** Files that the person saved during the run. */
  theirs: string[];
  /** Where the maker works, if not in the person's folder. */
  copy?: WorkCopy;
  /** While a copy is being made: how many files of how many. */
  copying?: { done: number; total: number };
  /** While a slow check runs. */
  checking?: CheckProgress;
  /** In a copy, the paths that are work to land. */
  touched?: string[];
  items: Item[];
  /** Only where several worked at once. Once one is `chosen`, its turns come last and its own state is the run's. */
  attempts?: AttemptState[];
  chosen?: number;
  /** The attempt that has all of a checklist's accepted work. */
  lastMerged?: number;
  /** A pause has been asked for, and begins after this turn. */
  pauseAsked?: boolean;
  pullRequests?: PullRequest[];
  ending: Ending | null;
  /** In a report: the earlier runs that this one continues or accepts. No journal holds it. */
  job?: { start: string | null; steps: JobStep[]; earlierSpend: Spend };
  /** In a report: the person has since put back the originals that the maker changed. */
  hasOriginalsBack?: boolean;
}

/** How an earlier run ended, and what the person did about it. */
export interface JobStep {
  runId: string;
  title: string;
  sentence: string;
  followUp: string;
}

/** A journal's events as one state, or `null` if it never got as far as `run.started`. */
export function foldRun(events: Iterable<RunEvent>): RunState | null {
  let state: RunState | null = null;
  for (const event of events) state = applyEvent(state, event);
  return state;
}

export function applyEvent(state: RunState | null, event: RunEvent): RunState | null {
  if (state === null) return event.type === 'run.started' ? initialState(event) : null;
  if (state.ending) return state;
  const next = { ...state, updatedAt: event.at, copying: undefined, checking: undefined };
  const { attempt = state.chosen } = event;
  if (attempt === undefined || attempt === state.chosen) return { ...next, ...changeFor(state, { ...event, attempt }) };
  return applyToAttempt(next, event, attempt);
}

/** The run as one attempt sees it: its own turns, copy and baseline, and everybody's spend. */
export function stateOfAttempt(state: RunState, number: number): RunState {
  const turns = state.turns.filter(({ attempt }) => attempt === number);
  return number === state.chosen ? { ...state, turns } : { ...state, wait: null, ...ownOf(state, number), turns };
}

/** The whole run, but with one attempt's latest turn as its latest. */
export function withTurnsLast(state: RunState, number: number): RunState {
  const place = ({ attempt = 0 }: Turn) => (attempt === number ? Number.MAX_SAFE_INTEGER : attempt);
  return { ...state, turns: state.turns.toSorted((a, b) => place(a) - place(b)) };
}

function ownOf({ attempts }: RunState, number: number): Partial<RunState> | undefined {
  return attempts?.find((each) => each.number === number)?.own;
}

function applyToAttempt(state: RunState, event: RunEvent, number: number): RunState {
  if (event.type === 'attempt.chosen') {
    return { ...withTurnsLast(state, number), ...ownOf(state, number), wait: null, chosen: number };
  }
  const before = { ...ownOf(state, number), copying: undefined, checking: undefined };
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

/** Whether the maker works in a copy that stands in for the person's folder, which gets its files whatever the ending. */
export function returnsToUser({ copy, info }: RunState): boolean {
  return copy !== undefined && info.worktree === null;
}

/** The latest check that finished, of edits that still stand. */
export function lastCheck(state: RunState): Check | null {
  return state.turns.findLast((turn) => turn.check && !turn.undone)?.check ?? state.firstCheck;
}

/** The turns with the maker's own results, whatever the person made of its work afterwards. */
export function makersTurns({ turns }: RunState): Turn[] {
  return turns.map((turn) => (turn.makersCheck ? { ...turn, check: turn.makersCheck } : turn));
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
