import type { Ending } from '../model/events.ts';
import { isVerification, type Offer, offersFor } from '../model/outcome.ts';
import type { RunState } from '../model/state.ts';

/** Where the text is read: the next step is a command line in a shell, and a palette command in the editor. */
export type Surface = 'shell' | 'editor';

interface Step {
  verb: string;
  flags?: string;
  palette: string;
  why: string;
}

const OFFERS: Record<Offer, Step> = {
  continue: { verb: 'continue', palette: 'Continue', why: 'go on, with fresh caps' },
  replan: { verb: 'continue', flags: '--replan', palette: 'Re-plan', why: 'try another approach' },
  answer: { verb: 'continue', flags: '--answer "..."', palette: 'Answer', why: 'answer, and go on' },
  allow: { verb: 'continue', flags: '--allow', palette: 'Allow and Continue', why: 'allow that, and go on' },
  unbroken: {
    verb: 'continue',
    flags: '--unbroken',
    palette: 'Let Old Failures Stay',
    why: 'let the old failures stay, and allow no new one',
  },
  accept: { verb: 'accept', palette: 'Accept', why: 'accept the work as it is' },
  'restore-originals': {
    verb: 'restore',
    flags: '--originals',
    palette: 'Put the Originals Back',
    why: 'put the originals back',
  },
};

const WAIT: Step = { ...OFFERS.continue, flags: '--wait', why: 'go on when the quota resets' };
const START: Step = { ...OFFERS.continue, why: 'have a maker work on it' };
const REVIEW: Step = { ...OFFERS.continue, why: 'address review comments' };
const DIFF: Step = { verb: 'diff', palette: 'Open Changes', why: 'see the changes' };
const REPORT: Step = { verb: 'report', palette: 'Open Report', why: 'read the report' };

export function nextSteps(state: RunState, ending: Ending, surface: Surface): { command: string; why: string }[] {
  if (ending.reason === 'already-passing') return [];
  const steps = isVerification(state.info) ? { ...OFFERS, continue: START, replan: START } : { ...OFFERS };
  if (ending.outcome === 'done') steps.continue = REVIEW;
  const offers = ending.resetsAt ? [WAIT] : offersFor(state, ending).map((offer) => steps[offer]);
  return [...offers, ...(ending.changes?.count ? [DIFF] : []), REPORT].map(({ verb, flags = '', palette, why }) => ({
    command: surface === 'editor' ? `Donewhen: ${palette}` : `donewhen ${verb} ${state.info.runId} ${flags}`.trimEnd(),
    why,
  }));
}
