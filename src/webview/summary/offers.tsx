import type { Ending } from '../../core/model/events.ts';
import { OFFER_TITLES, type Offer, offersFor } from '../../core/model/outcome.ts';
import type { RunState } from '../../core/model/state.ts';
import { useHost } from '../host/host.ts';
import { Action } from '../parts/action.tsx';

const HINTS: Record<Offer, string> = {
  continue: 'Goes on from here, with fresh caps.',
  replan: 'More of the same is unlikely to help, so the maker is asked for a new approach.',
  answer: 'The maker goes on with your answer.',
  allow: 'The maker goes on, and may run that command.',
  accept: 'Accepting makes these changes yours, and checks again.',
  'restore-originals': 'Undoes the changes to the tests.',
};

/** The ways forward from an ending, with a word on what the first one does. */
export function Offers({ state, ending, continued }: { state: RunState; ending: Ending; continued: boolean }) {
  const offers = offersFor(state, ending);
  const [first] = offers;
  if (!useHost().act) return null;
  if (continued) {
    return (
      <div class="buttons">
        <Action does={{ action: 'open-next' }} look="primary">
          Open the Next Run
        </Action>
        <span class="muted">A later run took this one up.</span>
      </div>
    );
  }
  if (first) {
    return (
      <div class="buttons">
        {offers.map((offer) => (
          <Action key={offer} does={{ action: offer }} look={offer === first ? 'primary' : 'secondary'}>
            {OFFER_TITLES[offer]}
          </Action>
        ))}
        <span class="muted">{HINTS[first]}</span>
      </div>
    );
  }
  return ending.changes?.count ? (
    <div class="buttons">
      <Action does={{ action: 'open-changes' }} look="primary">
        Review Changes
      </Action>
    </div>
  ) : null;
}
