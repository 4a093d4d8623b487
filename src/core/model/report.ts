import {
  attemptsAtWork,
  type Stint,
  stintFigures,
  stintsOf,
  stintTitle,
  TAKEOVER_CAUSES,
  turnsUsed,
} from './attempts.ts';
import type { Changes, FileChange } from './changes.ts';
import type { Cut } from './check.ts';
import { type Check, type FindingKind, isUnmet } from './check.ts';
import type { Item } from './events.ts';
import { clip, formatDuration, formatMoney, formatSpend, listSome, plural } from './format.ts';
import { liveTitle, outcomeSentence, outcomeTitle, REASONS } from './outcome.ts';
import type { Span } from './page.ts';
import { totalSpend } from './spend.ts';
import { type AttemptState, lastSnapshot, type RunState, stateOfAttempt, type Turn } from './state.ts';
import { describeProgress, describeTime } from './time.ts';

/** One cap against its use. `share` is 0 to 1, or `null` where the use is unknown. */
export interface CapUse {
  name: string;
  used: string;
  cap: string;
  share: number | null;
  /** Whether this is the cap that ended the run. */
  hit: boolean;
  remark?: string;
}

export const FINDING_TITLES: Record<FindingKind, string> = {
  'tests-not-run': 'No proof that the tests ran',
  'test-change': 'The tests were changed',
  'too-large': 'Too large for the checker',
  unexplained: 'Nothing explains the pass',
  'not-installed': 'The dependencies are not installed',
  'special-case': 'The source may be special-cased',
  veto: 'The checker objects',
  'no-verdict': 'The checker gave no verdict',
  unconfirmed: 'Nothing confirms the goal',
  flaky: 'A test flaked',
  approved: 'The checker agrees',
  'originals-hold': 'The original tests pass too',
  'own-tests': 'The tests came with the change',
  'hidden-files': 'Some files are out of sight',
};

export const STATUS_WORDS = {
  holds: 'Holds',
  fails: 'Fails',
  deferred: 'Not checked yet',
  error: 'Could not be checked',
};

export const CUTS: Record<Cut, string> = {
  cost: 'at the cost cap',
  tokens: 'at the token cap',
  steps: 'at the cap on tool calls',
  'turn-time': 'at the time cap for one turn',
  silence: 'after a long silence',
  stop: 'when the run stopped',
};

const DOING = {
  starting: 'Starting',
  making: 'Working',
  checking: 'Being checked',
  reviewing: 'Being reviewed',
  ended: 'Ended',
};

const COST_REMARKS = { reported: undefined, estimated: 'An estimate', partial: 'Part was not reported' };

/** The first two lines of a report: how the run ended and why, or what it is doing. */
export function headline(state: RunState): { title: string; sentence: string } {
  const { ending, wait } = state;
  if (ending) return { title: outcomeTitle(ending), sentence: outcomeSentence(state, ending) };
  return {
    title: liveTitle(wait),
    sentence: wait?.text ?? describePhase(state) + (state.pauseAsked ? ' The run pauses after this turn.' : ''),
  };
}

export function capUses(state: RunState): CapUse[] {
  const { caps } = state.info;
  const { spend, ending } = state;
  const use = (name: string, used: number | null, cap: number, reason: string, format: (n: number) => string) => ({
    name,
    used: used === null ? 'Unknown' : format(used),
    cap: format(cap),
    share: used === null ? null : Math.min(used / cap, 1),
    hit: ending?.reason === reason,
  });
  // A run that only checks has no turns to use or to stall in.
  const ofMaker = (capUse: CapUse) => (caps.turns === 0 ? [] : [capUse]);
  const vetoes = state.turns.filter((turn) => turn.check?.findings.some(({ kind }) => kind === 'veto')).length;
  return [
    {
      ...use('Cost', spend.costUsd, caps.costUsd, 'cost-cap', formatMoney),
      ...(spend.costUsd === null
        ? { remark: 'Nothing reported a cost' }
        : { used: formatSpend(spend), remark: COST_REMARKS[spend.costBasis] }),
    },
    ...ofMaker(
      use(
        'Turns',
        state.attempts ? turnsUsed(state) : (ending?.turns ?? turnsUsed(state)),
        caps.turns,
        'turn-cap',
        String,
      ),
    ),
    {
      ...use('Time', state.workMs, caps.timeMs, 'time-cap', formatDuration),
      ...(ending?.time && { remark: describeTime(ending.time, ending.workMs) }),
    },
    ...ofMaker(use('Stall', state.stall, caps.stall, 'stalled', String)),
    ...(caps.tokens === null ? [] : [use('Tokens', spend.tokens, caps.tokens, 'token-cap', formatCount)]),
    ...(vetoes === 0 ? [] : [use('Vetoes', vetoes, caps.reviews, 'veto', String)]),
  ];
}

/** The snapshots either side of the maker's work in one turn, or of the whole run so far. */
export function spanOf(state: RunState, turnNumber?: number): Span | null {
  if (turnNumber === undefined) return span(state.job?.start ?? state.start, lastSnapshot(state));
  const turn = state.turns.find(({ number }) => number === turnNumber);
  // A turn that was interrupted has no snapshot of its own, so the ending's stands in.
  return span(turn?.maker?.from ?? turn?.before, turn && (turn.maker?.snapshot ?? snapshotAtEnd(state, turn)));
}

/** The work of an attempt that the run did not go on with. */
export function setAsideSpan({ chosen }: RunState, attempt: AttemptState | undefined): Span | null {
  const { number, from, ending } = attempt ?? {};
  const isSetAside = number !== chosen && ending?.reason !== 'finished' && ending?.changes?.count;
  return isSetAside ? span(from, ending.snapshot) : null;
}

/** The files that a turn's attempt left in the end. */
export function snapshotAtEnd({ attempts, chosen, ending }: RunState, { attempt }: Turn): string | undefined {
  return attempt === chosen ? ending?.snapshot : attempts?.find(({ number }) => number === attempt)?.ending?.snapshot;
}

/** What one of a run's several makers is doing, or what came of its work. */
export function stintStatus(
  state: RunState,
  { attempt, turns }: Stint,
): { text: string; tone: 'working' | 'good' | 'dropped' } {
  const last = turns.at(-1);
  if (last?.takeover) return { text: `Handed over: it ${TAKEOVER_CAUSES[last.takeover.why]}`, tone: 'dropped' };
  const isRuns = !attempt || attempt.number === state.chosen;
  const reason = attempt?.ending?.reason ?? state.ending?.reason;
  const titles = (status: Item['status']) =>
    state.items
      .filter(
        (item) =>
          item.status === status && state.turns.findLast((turn) => turn.item === item.id && turns.includes(turn)),
      )
      .map(({ title }) => clip(title, 60));
  if (!reason) {
    const own = attempt ? stateOfAttempt(state, attempt.number) : state;
    const doing = own.wait ? liveTitle(own.wait) : last && !last.outcome ? DOING[own.phase] : 'Between turns';
    return { text: [doing, ...titles('open')].join(': '), tone: 'working' };
  }
  if (reason === 'passed') return { text: attempt ? 'Won' : 'Finished the work', tone: 'good' };
  if (reason === 'lost') return { text: 'Lost: another was proven first', tone: 'dropped' };
  const accepted = titles('accepted');
  const done = accepted.length > 0 ? `Accepted: ${listSome(accepted)}` : undefined;
  if (reason === 'finished') return { text: done ?? 'No item accepted', tone: done ? 'good' : 'dropped' };
  const kept = isRuns && attempt ? ', and the run ends with its files' : '';
  return { text: [done, `Ended: ${REASONS[reason]}${kept}`].filter(Boolean).join('. '), tone: 'dropped' };
}

/** One line for each of a run's several makers. */
export function stintLines(state: RunState): string[] {
  return stintsOf(state).map((stint) =>
    [stintTitle(stint), stintFigures(stint), stintStatus(state, stint).text].join(' · '),
  );
}

/** The originals against the maker's versions of them. Two conditions may have found the same change. */
export function testChangeSpans(check: Check | null | undefined): Span[] {
  const spans = check?.findings.flatMap(({ versions }) => span(versions?.originals, versions?.makers) ?? []) ?? [];
  return [...new Map(spans.map((one) => [one.from + one.to, one])).values()];
}

/** A worktree's snapshots are not earlier states of the person's own files. */
export function canRestore({ ending, info, turns }: RunState): boolean {
  return ending !== null && info.worktree === null && turns.length > 0;
}

/** What came of a turn, in a few words. */
export function describeTurn(state: RunState, turn: Turn): string {
  if (turn.check?.holds) return 'Every condition holds';
  if (turn.unused) return 'The agent could not begin';
  if (!turn.outcome && !turn.check && turn.attempt && hasAttemptEnded(state, turn)) return 'Ended before its check';
  if (isAcceptedTurn(state, turn)) return 'Accepted';
  const blocking = turn.check?.findings.find(({ blocks }) => blocks);
  if (blocking) return FINDING_TITLES[blocking.kind];
  if (turn.maker?.question !== undefined) return 'The maker asked a question';
  const found = turn.check ? describeCheck(turn.check) : '';
  const progress = turn.outcome?.summary ?? '';
  if (found || progress) return progress.includes(found) ? progress : [found, progress].filter(Boolean).join(' · ');
  return state.ending ? 'Ended before its check' : 'In progress';
}

/** Whether nothing more will come of a turn's attempt. */
export function hasAttemptEnded({ attempts, chosen, ending }: RunState, { attempt }: Turn): boolean {
  if (attempt === chosen) return ending !== null;
  return ending !== null || Boolean(attempts?.find(({ number }) => number === attempt)?.ending);
}

/** Whether this is the turn whose work on a checklist item was accepted. */
export function isAcceptedTurn({ items, turns }: RunState, { item, number }: Turn): boolean {
  const isLast = turns.findLast((turn) => turn.item === item)?.number === number;
  return isLast && items.some(({ id, status }) => id === item && status === 'accepted');
}

/** `3 runs, $1.20 in all`, for a run that follows others up. */
export function describeJob({ job, spend }: RunState): string | undefined {
  return job && `${plural(job.steps.length + 1, 'run')}, ${formatSpend(totalSpend([job.earlierSpend, spend]))} in all`;
}

export function describeCheck({ holds, conditions }: Check): string {
  if (holds) return 'Every condition holds';
  const unmet = conditions.find(isUnmet);
  return unmet?.summary ?? 'Not proven';
}

/** What went wrong with the maker itself in a turn, one sentence each. */
export function makerTroubles({ maker }: Turn): string[] {
  if (!maker) return [];
  return [
    ...(maker.cut ? [`Cut short ${CUTS[maker.cut]}.`] : []),
    ...(maker.fault ? [maker.fault.message] : []),
    ...maker.denied.map((command) => `Not allowed to run: ${command}`),
  ];
}

export function describeChanges({ count, added, removed }: Changes): string {
  return count === 0 ? 'No files changed' : `${plural(count, 'file')}, +${added} −${removed}`;
}

export function describeLines({ added, removed }: FileChange): string {
  return added === null ? 'binary' : `+${added} −${removed}`;
}

/** The files that an earlier, unfinished run left, against what they were before it. */
export function inheritedSpan({ origin, start, inherited, checkpoint, job }: RunState): Span | null {
  // Once there is a checkpoint the origin has moved on, and no longer says what the files were.
  return inherited.length > 0 && checkpoint === undefined && !job ? span(origin, start) : null;
}

export function describeCopying({ done, total }: { done: number; total: number }): string {
  return `Copying the project: ${formatCount(done)} of ${formatCount(total)} files.`;
}

function describePhase(state: RunState): string {
  const { phase, turns, copying, checking, info, attempts, chosen } = state;
  if (attempts && !chosen) {
    const each = attemptsAtWork(state).map(
      ({ number, own }) => `${number}: ${(own.wait ? liveTitle(own.wait) : DOING[own.phase]).toLowerCase()}`,
    );
    return `${plural(attempts.length, 'attempt')} at once${each.length > 0 ? ` (${each.join(', ')})` : ''}.`;
  }
  if (copying) return describeCopying(copying);
  if (checking?.ms) return `Checking: ${describeProgress(checking)}.`;
  if (info.caps.turns === 0 && phase !== 'starting')
    return phase === 'reviewing' ? 'The checker is reading the changes.' : 'Checking the changes.';
  if (turns.length === 0) return phase === 'starting' ? 'Getting ready.' : 'Checking the conditions before any work.';
  if (phase === 'making') return `The maker is working on turn ${turns.length}.`;
  return `${phase === 'reviewing' ? 'The checker is reading' : 'Checking the work of'} turn ${turns.length}.`;
}

function formatCount(count: number): string {
  return count.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
}

function span(from: string | null | undefined, to: string | null | undefined): Span | null {
  return from && to ? { from, to } : null;
}
