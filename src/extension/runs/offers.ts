import { OFFER_TITLES, type Offer, offersFor } from '../../core/model/outcome.ts';
import type { RunState } from '../../core/model/state.ts';

const COMMANDS: Record<Offer, string> = {
  continue: 'donewhen.continue',
  replan: 'donewhen.replan',
  answer: 'donewhen.answer',
  allow: 'donewhen.allowAndContinue',
  accept: 'donewhen.accept',
  'restore-originals': 'donewhen.restoreOriginals',
};

export function offersOf(state: RunState | null): Offer[] {
  return state?.ending ? offersFor(state, state.ending) : [];
}

/** The ways forward from an ending, as buttons. */
export function offeredActions(state: RunState): { title: string; command: string }[] {
  const reset = resetTime(state);
  return reset
    ? [{ command: COMMANDS.continue, title: `Continue at ${reset}` }]
    : offersOf(state).map((offer) => ({ title: OFFER_TITLES[offer], command: COMMANDS[offer] }));
}

/** When the quota that ended this run resets, if that is still to come. */
export function resetTime({ ending }: RunState): string | undefined {
  if (!ending?.resetsAt || Date.parse(ending.resetsAt) <= Date.now()) return undefined;
  const reset = new Date(ending.resetsAt);
  const weekday = reset.toDateString() === new Date().toDateString() ? undefined : 'short';
  return reset.toLocaleTimeString(undefined, { weekday, hour: 'numeric', minute: '2-digit' });
}
