import { attemptsAtWork, type Stint, stintFigures, stintsOf, stintTitle, TAKEOVER_CAUSES } from './attempts.ts';
import type { Changes, FileChange } from './changes.ts';
import { type Check, type Cut, type FindingKind, isUnmet } from './check.ts';
import type { CheckProgress, Item } from './events.ts';
import { clip, formatCount, formatDuration, formatSpend, listSome, plural } from './format.ts';
import { liveTitle, outcomeSentence, outcomeTitle, REASONS } from './outcome.ts';
import { totalSpend } from './spend.ts';
import { type RunState, stateOfAttempt, type Turn } from './state.ts';

export const FINDING_TITLES: Record<FindingKind, string> = {
  'tests-not-run': 'No proof that the tests ran',
  'test-change': 'The tests were changed',
  'too-large': 'Too large for the checker',
  unexplained: 'No change explains why it passes now',
  'not-installed': 'The dependencies are not installed',
  'special-case': 'The code may only handle the tested inputs',
  veto: 'The checker objects',
  'no-verdict': 'The checker gave no verdict',
  unconfirmed: 'Nothing confirms the goal',
  flaky: 'A test flaked',
  approved: 'The checker agrees',
  'originals-hold': 'The original tests pass too',
  'own-tests': 'There were no tests before this work',
  'hidden-files': 'Some new files are ignored by git',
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

/** The first two lines of a report: how the run ended and why, or what it is doing. */
export function headline(state: RunState): { title: string; sentence: string } {
  const { ending, wait } = state;
  if (ending) return { title: outcomeTitle(ending), sentence: outcomeSentence(state, ending) };
  return {
    title: liveTitle(wait),
    sentence: wait?.text ?? describePhase(state) + (state.pauseAsked ? ' The run pauses after this turn.' : ''),
  };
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
    const doing = own.wait ? liveTitle(own.wait) : last && !last.outcome ? DOING[own.phase] : 'Idle';
    return { text: [doing, ...titles('open')].join(': '), tone: 'working' };
  }
  if (reason === 'passed') return { text: attempt ? 'Won' : 'Finished the work', tone: 'good' };
  if (reason === 'lost') return { text: 'Lost: another attempt finished first', tone: 'dropped' };
  const accepted = titles('accepted');
  const done = accepted.length > 0 ? `Accepted: ${listSome(accepted)}` : undefined;
  if (reason === 'finished') return { text: done ?? 'No item accepted', tone: done ? 'good' : 'dropped' };
  const kept = isRuns && attempt ? '. Its files were kept' : '';
  return { text: [done, `Ended: ${REASONS[reason]}${kept}`].filter(Boolean).join('. '), tone: 'dropped' };
}

/** One line for each of a run's several makers. */
export function stintLines(state: RunState): string[] {
  return stintsOf(state).map((stint) =>
    [stintTitle(stint), stintFigures(stint), stintStatus(state, stint).text].join(' · '),
  );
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
  if (!job) return undefined;
  const total = totalSpend([job.earlierSpend, spend]);
  return `${plural(job.steps.length + 1, 'run')}${total.costUsd ? `, ${formatSpend(total)}` : ''} in all`;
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

export function describeCopying({ done, total }: { done: number; total: number }): string {
  return `Copying the project: ${formatCount(done)} of ${formatCount(total)} files.`;
}

function describePhase(state: RunState): string {
  const { phase, turns, copying, step, checking, info, attempts, chosen } = state;
  if (attempts && !chosen) {
    const each = attemptsAtWork(state).map(
      ({ number, own }) => `Attempt ${number} is ${(own.wait ? liveTitle(own.wait) : DOING[own.phase]).toLowerCase()}.`,
    );
    return each.join(' ') || 'The attempts are between turns.';
  }
  if (copying) return describeCopying(copying);
  if (step) return step;
  if (checking?.ms) return `Checking: ${describeProgress(checking)}.`;
  if (info.caps.turns === 0 && phase !== 'starting')
    return phase === 'reviewing' ? 'The checker is reading the changes.' : 'Checking the changes.';
  if (turns.length === 0) return phase === 'starting' ? 'Getting ready.' : 'Checking the conditions before any work.';
  if (phase === 'making') return `The maker is working on turn ${turns.length}.`;
  return `${phase === 'reviewing' ? 'The checker is reading' : 'Checking the work of'} turn ${turns.length}.`;
}

export function describeProgress({ ms, lastMs }: CheckProgress): string {
  const [now, last] = [formatDuration(ms), formatDuration(lastMs)];
  return ms > lastMs ? `${now}, longer than the last ${last}` : `${now} of about ${last}`;
}
