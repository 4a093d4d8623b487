import type { Ending } from '../model/events.ts';
import { isVerification, OFFER_TITLES, type Offer, offersFor } from '../model/outcome.ts';
import type { RunState } from '../model/state.ts';

/** Where the text is read: the next step is a command line in a shell, and a palette command in the editor. */
export type Surface = 'shell' | 'editor';

interface Step {
  verb: string;
  flags?: string;
  palette: string;
  why: string;
}

const OFFERS: Record<Offer, Omit<Step, 'palette'>> = {
  continue: { verb: 'continue', why: 'go on, with fresh caps' },
  replan: { verb: 'continue', flags: '--replan', why: 'try another approach' },
  answer: { verb: 'continue', flags: '--answer "..."', why: 'answer, and go on' },
  allow: { verb: 'continue', flags: '--allow', why: 'allow that, and go on' },
  unbroken: { verb: 'continue', flags: '--unbroken', why: 'let the old failures stay, and allow no new one' },
  accept: { verb: 'accept', why: 'accept the work as it is' },
  'restore-originals': { verb: 'restore', flags: '--originals', why: 'put the original tests back' },
};

const WAIT: Step = { ...stepOf('continue'), flags: '--wait', why: 'go on when the quota resets' };
const START: Step = { ...stepOf('continue'), why: 'have a maker work on it' };
const REVIEW: Step = { ...stepOf('continue'), why: 'address review comments' };
const DIFF: Step = { verb: 'diff', palette: 'Open Changes', why: 'see the changes' };
const REPORT: Step = { verb: 'report', palette: 'Open Report', why: 'read the report' };

export function nextSteps(state: RunState, ending: Ending, surface: Surface): { command: string; why: string }[] {
  if (ending.reason === 'already-passing') return [];
  const offers = ending.resetsAt
    ? [WAIT]
    : offersFor(state, ending).map((offer) => {
        if (offer === 'continue' && ending.outcome === 'done') return REVIEW;
        return isVerification(state.info) && (offer === 'continue' || offer === 'replan') ? START : stepOf(offer);
      });
  return [...offers, ...(ending.changes?.count ? [DIFF] : []), REPORT].map(({ verb, flags = '', palette, why }) => ({
    command: surface === 'editor' ? `Donewhen: ${palette}` : `donewhen ${verb} ${state.info.runId} ${flags}`.trimEnd(),
    why,
  }));
}

function stepOf(offer: Offer): Step {
  return { ...OFFERS[offer], palette: OFFER_TITLES[offer] };
}
