import { type Offer, offersFor } from '../../core/model/outcome.ts';
import type { RunState } from '../../core/model/state.ts';

const ACTIONS: Record<Offer, { title: string; command: string }> = {
  continue: { title: 'Continue', command: 'donewhen.continue' },
  replan: { title: 'Re-plan', command: 'donewhen.replan' },
  answer: { title: 'Answer', command: 'donewhen.answer' },
  allow: { title: 'Allow and Continue', command: 'donewhen.allowAndContinue' },
  accept: { title: 'Accept', command: 'donewhen.accept' },
  'restore-originals': { title: 'Put the Originals Back', command: 'donewhen.restoreOriginals' },
};

export function offersOf(state: RunState | null): Offer[] {
  return state?.ending ? offersFor(state, state.ending) : [];
}

/** The ways forward from an ending, as buttons. */
export function offeredActions(state: RunState): { title: string; command: string }[] {
  const reset = resetTime(state);
  return reset
    ? [{ ...ACTIONS.continue, title: `Continue at ${reset}` }]
    : offersOf(state).map((offer) => ACTIONS[offer]);
}

/** When the quota that ended this run resets, if that is still to come. */
export function resetTime({ ending }: RunState): string | undefined {
  if (!ending?.resetsAt || Date.parse(ending.resetsAt) <= Date.now()) return undefined;
  const reset = new Date(ending.resetsAt);
  const weekday = reset.toDateString() === new Date().toDateString() ? undefined : 'short';
  return reset.toLocaleTimeString(undefined, { weekday, hour: 'numeric', minute: '2-digit' });
}
