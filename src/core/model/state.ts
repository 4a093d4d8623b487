import type { Check } from './check.ts';
import type {
  AttemptEnding,
  CheckProgress,
  Ending,
  Item,
  MakerOutcome,
  Role,
  RunInfo,
  Takeover,
  TurnOutcome,
  Wait,
  WorkCopy,
} from './events.ts';
import type { PullRequest } from './pull-request.ts';
import type { Spend } from './spend.ts';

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
  /** What the person is waiting for, where the phase does not say. */
  step?: string;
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

export function ownOf({ attempts }: RunState, number: number): Partial<RunState> | undefined {
  return attempts?.find((each) => each.number === number)?.own;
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
