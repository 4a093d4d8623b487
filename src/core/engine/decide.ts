import { blockingFinding, type Check, type FindingKind, located } from '../model/check.ts';
import type { Ending, MakerOutcome, Verdict } from '../model/events.ts';
import { clip } from '../model/format.ts';
import { lastCheck, type RunState } from '../model/state.ts';
import { canAffordTurn, remainingFor } from './budget.ts';

export type Decision = Verdict & Pick<Ending, 'detail' | 'resetsAt'>;

/** What bears on a run from outside its journal. */
export interface Pressure {
  cancelled: boolean;
  outOfTime: boolean;
}

/** How the run ends now, or `null` if it goes on. A pass wins over everything, also over a cap that cut its turn short. */
export function decide(state: RunState, pressure: Pressure): Decision | null {
  return weigh(state, pressure, capReached(state, pressure));
}

/** How a run that only checks ends. */
export function decideWithoutMaker(state: RunState, pressure: Pressure): Decision {
  return weigh(state, pressure, { outcome: 'stopped', reason: 'unproven' } as const);
}

function weigh<Otherwise extends Decision | null>(
  state: RunState,
  pressure: Pressure,
  otherwise: Otherwise,
): Decision | Otherwise {
  const turn = state.turns.at(-1);
  if (turn ? turn.check?.holds : state.firstCheck?.holds && !state.info.owesTurn) {
    const hasWork = turn || state.info.continues || state.info.against || state.info.isConversation;
    return { outcome: 'done', reason: hasWork ? 'passed' : 'already-passing' };
  }
  if (pressure.cancelled) return { outcome: 'stopped', reason: 'cancelled' };

  // Parking an item sets its edits aside, and with them whatever was wrong or asked.
  const parked = state.items.some(({ id, status }) => id === turn?.item && status === 'parked');
  const check = parked ? null : lastCheck(state);
  const maker = parked ? undefined : turn?.maker;
  const hopeless = needsPerson(state, check) ?? noVerdict(check) ?? fatalFault(turn?.maker) ?? keepsCrashing(state);
  if (hopeless) return hopeless;

  const ending = makerIsBlocked(maker, state) ?? nothingLeft(state) ?? otherwise;
  if (!ending) return otherwise;
  if (asksAboutGoal(state, check)) return ending;
  const hadItsTurn = ending.outcome === 'stopped' && !maker?.cut && !maker?.fault;
  return disputed(check, maker) ?? (hadItsTurn ? unconfirmed(check) : undefined) ?? ending;
}

/** A maker that stops halfway with a question needs an answer. Its first veto only says the same. */
function asksAboutGoal({ info, turns }: RunState, check: Check | null): boolean {
  const vetoes = turns.filter((turn) => blockingFinding(turn.check, 'veto')).length;
  const isAsked = Boolean(info.goalKind && turns.at(-1)?.maker?.question);
  return isAsked && vetoes <= 1 && !blockingFinding(check, 'test-change');
}

function unconfirmed(check: Check | null): Decision | undefined {
  const finding = blockingFinding(check, 'unconfirmed');
  return finding && { outcome: 'blocked', reason: 'unconfirmed', detail: finding.message };
}

/** A dispute that another turn will not settle. A checklist item's are counted, and settled, per item. */
function needsPerson(state: RunState, check: Check | null): Decision | undefined {
  const unexplained = blockingFinding(check, 'unexplained');
  const isTurnOwed = state.info.owesTurn && state.turns.length === 0;
  if (unexplained && !isTurnOwed) return { outcome: 'blocked', reason: 'unexplained', detail: unexplained.message };
  // A goal that is unmet before any work is no veto of the maker's.
  const first = state.firstCheck && (state.inherited.length > 0 || !state.info.goalKind) ? [state.firstCheck] : [];
  const checks = [...first, ...state.turns.filter(({ item }) => !item).map((turn) => turn.check)];
  const repeated = (kind: FindingKind, most: number) =>
    blockingFinding(check, kind) && checks.filter((each) => blockingFinding(each, kind)).length >= most;
  const turn = state.turns.at(-1);
  if (isPastAsking(state, check)) return unconfirmed(check);
  const isExpected = blockingFinding(check, 'test-change')?.expected;
  // The maker has its say on a finding that the run began with.
  const exhausted =
    turn &&
    (isExpected ||
      repeated('test-change', 2) ||
      repeated('special-case', 2) ||
      repeated('veto', state.info.caps.reviews));
  return exhausted || blockingFinding(check, 'too-large') ? disputed(check, turn?.maker) : undefined;
}

/** The maker is asked once for evidence. Where it is the checker that gave none, the maker could not help. */
function isPastAsking({ turns }: RunState, check: Check | null): boolean {
  const finding = blockingFinding(check, 'unconfirmed');
  const asked = turns.filter(
    ({ check, maker }) => blockingFinding(check, 'unconfirmed') && !maker?.fault && !maker?.cut,
  );
  const { question, denied = [] } = turns.at(-1)?.maker ?? {};
  return (
    finding?.byChecker === true || (finding !== undefined && asked.length >= 2 && !question && denied.length === 0)
  );
}

function disputed(check: Check | null, maker: MakerOutcome | undefined): Decision | undefined {
  const change = blockingFinding(check, 'test-change');
  if (change) {
    const said = maker?.question ?? maker?.message.trim();
    const why = said ? ` The maker says: ${clip(said, 600)}` : '';
    return { outcome: 'blocked', reason: 'test-change', detail: change.message + why };
  }
  const veto =
    blockingFinding(check, 'veto') ?? blockingFinding(check, 'too-large') ?? blockingFinding(check, 'special-case');
  return veto && { outcome: 'blocked', reason: 'veto', detail: located(veto) };
}

function noVerdict(check: Check | null): Decision | undefined {
  const finding = blockingFinding(check, 'no-verdict');
  if (!finding) return undefined;
  const reason = finding.cut === 'cost' ? 'cost-cap' : finding.cut === 'tokens' ? 'token-cap' : 'check-error';
  return fatalFault(finding) ?? { outcome: 'stopped', reason, detail: finding.message };
}

/** A rate limit only gets this far once waiting for it has been given up. */
function fatalFault({ fault }: Pick<MakerOutcome, 'fault'> = {}): Decision | undefined {
  if (!fault || (fault.kind === 'crash' && !fault.final)) return undefined;
  const reason = fault.kind === 'rate-limit' || fault.kind === 'overload' ? 'quota' : 'agent-error';
  return { outcome: 'stopped', reason, detail: fault.message, resetsAt: fault.resetsAt };
}

/** An exit code proves nothing either way, so only a maker that twice fails without touching a file is given up on. */
function keepsCrashing({ turns, info }: RunState): Decision | undefined {
  const recent = turns.slice(-2);
  const crashed = recent.every(({ maker }) => maker?.fault?.kind === 'crash' && maker.changes.count === 0);
  if (!crashed || recent.length < Math.max(1, Math.min(2, info.caps.turns, info.caps.stall))) return undefined;
  return { outcome: 'stopped', reason: 'agent-error', detail: recent.at(-1)?.maker?.fault?.message };
}

function makerIsBlocked(maker: MakerOutcome | undefined, { turns }: RunState): Decision | undefined {
  const turn = turns.at(-1);
  if (maker?.question && !turn?.item) return { outcome: 'blocked', reason: 'question', detail: maker.question };
  if (!maker?.denied.length || turn?.outcome?.progress !== 'none' || maker.cut) return undefined;
  // Agents try a command in passing and do without it. One that they need stops their work, or is asked for again.
  const isNeeded = maker.changes.count === 0 || maker.denied.some((each) => turns.at(-2)?.maker?.denied.includes(each));
  return isNeeded ? { outcome: 'blocked', reason: 'permission', detail: maker.denied.join('; ') } : undefined;
}

function nothingLeft({ items }: RunState): Decision | undefined {
  const statuses = new Set(items.map(({ status }) => status));
  return statuses.has('parked') && !statuses.has('open') ? { outcome: 'stopped', reason: 'items-parked' } : undefined;
}

function capReached(state: RunState, { outOfTime }: Pressure): Decision | null {
  const { caps } = state.info;
  const cut = state.turns.at(-1)?.maker?.cut;
  const left = remainingFor('maker', state);
  const reached = [
    ['cost-cap', cut === 'cost' || !canAffordTurn(state)],
    ['token-cap', cut === 'tokens' || (left.tokens ?? 1) <= 0],
    ['time-cap', outOfTime],
    ['stalled', state.stall >= caps.stall],
    ['turn-cap', state.turns.length >= caps.turns],
  ] as const;
  const reason = reached.find(([, isReached]) => isReached)?.[0];
  return reason ? { outcome: 'stopped', reason } : null;
}
