import { attemptsAtWork, describeAgent, turnsUsed } from './attempts.ts';
import { blockingFinding, type ConditionResult, isUnmet } from './check.ts';
import type { Against, Ending, RunInfo, StallKind, Verdict, Wait } from './events.ts';
import { clip, describeBase, formatDuration, formatMoney, formatSpend, listSome, plural } from './format.ts';
import { lastCheck, type RunState } from './state.ts';

/** What a person can do about an ending. Each front end has a button or a command for each. */
export type Offer = 'continue' | 'replan' | 'answer' | 'allow' | 'unbroken' | 'accept' | 'restore-originals';

export const OFFER_TITLES: Record<Offer, string> = {
  continue: 'Continue',
  replan: 'Re-plan',
  answer: 'Answer',
  allow: 'Allow and Continue',
  unbroken: 'Let Old Failures Stay',
  accept: 'Accept',
  'restore-originals': 'Put the Originals Back',
};

export const REASONS: Record<Verdict['reason'], string> = {
  passed: 'proven',
  'already-passing': 'already passing',
  'turn-cap': 'turn cap',
  'cost-cap': 'cost cap',
  'token-cap': 'token cap',
  'time-cap': 'time cap',
  stalled: 'stalled',
  'items-parked': 'items parked',
  unproven: 'not proven',
  quota: 'out of quota',
  cancelled: 'cancelled',
  'agent-error': 'agent error',
  'check-error': 'check error',
  'pull-request': 'pull request held up',
  'internal-error': 'internal error',
  interrupted: 'interrupted',
  question: 'question',
  'test-change': 'tests changed',
  veto: 'vetoed',
  permission: 'permission needed',
  unexplained: 'unexplained pass',
  unconfirmed: 'unconfirmed',
};

const STALLS: Record<StallKind, string> = {
  'no-change': 'the maker changed nothing',
  'back-and-forth': 'the maker went back and forth between the same versions',
  'same-failure': 'the edits left the same failure',
};

const ONLY_OLD = ' Every failure was there at the start, and may have nothing to do with the goal.';

/** `Done`, `Stopped: stalled`, `Blocked: tests changed`. */
export function outcomeTitle({ outcome, reason }: { outcome: string; reason: string }): string {
  const word = outcome.charAt(0).toUpperCase() + outcome.slice(1);
  return reason === 'passed' ? word : `${word}: ${REASONS[reason as Verdict['reason']] ?? reason}`;
}

/** The same for a run that has not ended. */
export function liveTitle(wait: Wait | null | undefined): string {
  if (!wait) return 'Running';
  return wait.why === 'pause' ? 'Paused' : 'Waiting';
}

/** `Turn 2/4 · $0.83/$5 · Stall 1/3`, or the cost alone for a run that only checks. */
export function statusLine(state: RunState): string {
  const { info, spend, stall, items, attempts, chosen } = state;
  const { caps } = info;
  const accepted = items.filter((item) => item.status === 'accepted').length;
  const cost = `${formatSpend(spend)}/${formatMoney(caps.costUsd)}`;
  if (caps.turns === 0) return cost;
  return [
    ...(items.length > 0 ? [`Items ${accepted}/${items.length}`] : []),
    `Turn ${turnsUsed(state)}/${caps.turns}`,
    cost,
    attempts && !chosen
      ? `${attemptsAtWork(state).length} of ${attempts.length} makers working`
      : `Stall ${stall}/${caps.stall}`,
  ].join(' · ');
}

/** Why the run ended as it did. It follows the title, and may quote the maker or a test. */
export function outcomeSentence(state: RunState, ending: Ending): string {
  if (state.hasOriginalsBack)
    return 'The tests were changed, and you have put the originals back. Any other changes are still there.';
  const isUnread = state.notes.some(({ turn }) => turn > 0 && turn === state.turns.length);
  return (
    whyItEnded(state, ending) +
    (isUnread ? ' Your last note came after the last turn had begun, so the maker has not read it.' : '')
  );
}

function whyItEnded(state: RunState, ending: Ending): string {
  const { caps } = state.info;
  const detail = ending.detail ?? '';
  const unmet = describeUnmet(state);
  switch (ending.reason) {
    case 'passed':
      if (state.info.isConversation && ending.turns === 0) return "Every condition holds on the agent's changes.";
      if (isVerification(state.info)) return describeVerified(state.info.against, ending);
      if (state.chosen && state.items.length === 0)
        return `Attempt ${state.chosen} (${clip(describeAgent(state.info.maker), 60)}) won: every condition holds on its work, by Donewhen's own check.`;
      if (state.turns.at(-1)?.makersCheck?.holds === false)
        return 'Every condition holds after your own edits during the pause.';
      if (ending.turns > 0)
        return `Every condition holds after ${plural(ending.turns, 'turn')}, by Donewhen's own check.`;
      return `Every condition holds on the work that ${caps.turns === 0 ? 'you accepted' : 'an earlier run left'}.`;
    case 'already-passing':
      return `Nothing was done: the conditions already hold${describeUntouchedGoal(state)}.`;
    case 'turn-cap':
      return `The cap of ${plural(caps.turns, 'turn')} was reached${unmet}.`;
    case 'cost-cap':
      return `The ${formatMoney(caps.costUsd)} cost cap leaves too little for more work${unmet}.`;
    case 'token-cap':
      return `The cap of ${plural(caps.tokens ?? 0, 'token')} was reached${unmet}.`;
    case 'time-cap':
      return `The cap of ${formatDuration(caps.timeMs)} was reached${unmet}.`;
    case 'stalled': {
      const kind = state.turns.at(-1)?.outcome?.stallKind ?? 'same-failure';
      return `No progress in ${plural(state.stall, 'turn')}: ${STALLS[kind]}${unmet}.${hasOnlyOldFailures(state) ? ONLY_OLD : ''}`;
    }
    case 'items-parked': {
      const parked = state.items.filter((item) => item.status !== 'accepted').map((item) => item.title);
      return `${state.items.length - parked.length} of ${plural(state.items.length, 'item')} accepted; not done: ${listSome(parked)}.`;
    }
    case 'unproven':
      return `The conditions are not proven${unmet}.`;
    case 'cancelled':
      return `The run was cancelled${unmet}.`;
    case 'interrupted':
      return detail || 'The runner was ended from outside. The files are as the maker left them.';
    case 'question':
      return `The maker asks: ${clip(detail, 400)}`;
    case 'permission':
      return `The maker made no progress and was not allowed to run: ${clip(detail, 400)}`;
    case 'veto':
      if (!state.info.checker) return `The conditions pass, and there is no checker to ask. ${clip(detail, 400)}`;
      return `The conditions pass, but the checker objects: ${clip(detail, 400)}`;
    default:
      return detail;
  }
}

/** The ways forward, best first. More turns are offered only where they are likely to help. */
export function offersFor(state: RunState, ending: Ending): Offer[] {
  if (state.hasOriginalsBack) return ['continue'];
  const offers = offersByReason(state, ending);
  const check = state.turns.length > 0 ? state.turns.at(-1)?.check : state.firstCheck;
  const hasWork = Boolean(ending.changes?.count) || state.inherited.length > 0;
  const wouldSettle = ending.outcome !== 'done' && check?.isAcceptable && hasWork;
  return wouldSettle && !offers.includes('accept') ? [...offers, 'accept'] : offers;
}

/** Whether all that fails is tests that failed before the work, and that a goal may have nothing to do with. */
function hasOnlyOldFailures(state: RunState): boolean {
  const unmet = lastCheck(state)?.conditions.filter(isUnmet) ?? [];
  const isOld = ({ kind, failures, tests }: ConditionResult) =>
    kind === 'run' && Boolean(tests?.passed) && failures.length > 0 && failures.every(({ mark }) => mark === 'old');
  return state.info.goalKind !== undefined && unmet.length > 0 && unmet.every(isOld);
}

function offersByReason(state: RunState, ending: Ending): Offer[] {
  switch (ending.reason) {
    case 'passed':
    case 'already-passing':
      // The review of an open pull request may ask for more.
      return state.pullRequests?.at(-1)?.status === 'ready' ? ['continue'] : [];
    case 'question':
      return state.turns.at(-1)?.maker?.denied.length ? ['allow', 'answer'] : ['answer'];
    case 'permission':
      return ['allow', 'replan'];
    case 'test-change':
      return hasOriginalsToRestore(state) ? ['accept', 'restore-originals'] : ['accept', 'replan'];
    case 'veto':
    case 'unexplained':
    case 'unconfirmed':
      return ['accept', 'replan'];
    case 'stalled':
      return hasOnlyOldFailures(state) ? ['unbroken', 'replan'] : ['replan'];
    case 'items-parked':
      return ['replan'];
    case 'turn-cap':
    case 'cost-cap':
    case 'token-cap':
    case 'time-cap':
      // One idle turn says little, least of all a turn that the cap cut short.
      return state.stall > (state.turns.at(-1)?.maker?.cut ? 1 : 0) ? ['replan'] : ['continue'];
    default:
      return ['continue'];
  }
}

/** What a list of runs calls one: `login`, or `login against main`. */
export function runTitle({ loop, against }: Pick<RunInfo, 'loop' | 'against'>): string {
  return against
    ? `${loop} against ${against.ref === against.commit ? against.commit.slice(0, 7) : against.ref}`
    : loop;
}

/** Whether `verify` started the run. One that follows it up has the same base, and may have a maker. */
export function isVerification(info: RunInfo): info is RunInfo & { against: Against } {
  return Boolean(info.against) && info.continues === null;
}

function describeUntouchedGoal({ firstCheck }: RunState): string {
  const kinds = firstCheck?.findings.map(({ kind }) => kind) ?? [];
  if (kinds.includes('approved')) return ', and the checker finds the goal met';
  return kinds.includes('no-verdict')
    ? ', and the checker gave no verdict on the goal'
    : '. For a change that they do not check, set a goal';
}

function describeVerified(against: Against, { changes }: Ending): string {
  const base = describeBase(against);
  if (changes?.count === 0)
    return `Every condition holds, but no file differs from ${base}, so there was no change to verify.`;
  return `Every condition holds on the changes since ${base}, by Donewhen's own check.`;
}

function describeUnmet(state: RunState): string {
  const last = state.turns.at(-1);
  if (last?.maker?.changes.count && !last.check) return ", and the maker's last changes were not checked";
  const check = lastCheck(state);
  const unmet = check?.conditions.find(({ status }) => status === 'fails');
  if (!unmet) return blockingFinding(check) ? ', and the pass was not accepted' : '';
  const names = unmet.failures.map((failure) => clip(failure.name, 80));
  const fails = isVerification(state.info) ? 'fails' : 'still fails';
  if (names.length === 0) return `, and ${unmet.name} ${fails} (${unmet.summary})`;
  const more = (unmet.failing ?? names.length) - 1;
  return `, and ${unmet.name} ${fails} (${names[0]}${more > 0 ? ` and ${more} more` : ''})`;
}

/** A worktree run has changed none of the person's files. A new suppression leaves every original as it was. */
function hasOriginalsToRestore(state: RunState): boolean {
  if (state.info.worktree) return false;
  const { versions } = blockingFinding(lastCheck(state), 'test-change') ?? {};
  return !versions || versions.originals !== versions.makers;
}
