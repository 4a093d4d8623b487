import type { Ending, Wait } from '../../core/model/events.ts';
import { formatDuration } from '../../core/model/format.ts';
import { isVerification, OFFER_TITLES, type Offer, offersFor } from '../../core/model/outcome.ts';
import type { RunView } from '../../core/model/page.ts';
import type { RunState } from '../../core/model/state.ts';
import { useHost } from '../host/host.ts';
import { Action } from '../parts/action.tsx';
import { useNow } from '../parts/now.ts';
import { ActivityLines } from '../timeline/records.tsx';

const HINTS: Record<Offer, string> = {
  continue: 'Starts a new run from these files, with fresh caps.',
  replan: 'More of the same is unlikely to help, so the maker is asked for a new approach.',
  answer: 'The maker goes on with your answer.',
  allow: 'The maker goes on, and may run that command.',
  unbroken: 'Checks again. Tests that failed at the start may still fail.',
  accept: 'Accept approves these changes, and checks again.',
  'restore-originals': 'Undoes the changes to the tests.',
};

/** The controls of a run that is still going, and the latest of what its agents do. */
export function Live({ view: { state, recent } }: { view: RunView }) {
  const { wait } = state;
  if (!useHost().act) return <p class="muted">The run had not ended when this page was made.</p>;
  return (
    <>
      {wait && <Countdown wait={wait} />}
      <div class="buttons">
        {wait?.why === 'pause' || state.pauseAsked ? (
          <Action does={{ action: 'resume' }} look="primary">
            {wait?.why === 'pause' ? 'Resume' : 'Do Not Pause'}
          </Action>
        ) : (
          <Action does={{ action: 'pause' }} look="secondary">
            Pause
          </Action>
        )}
        <Action does={{ action: 'note' }} look="secondary">
          Send Note…
        </Action>
        <Action does={{ action: 'cancel' }} look="secondary">
          Cancel Run
        </Action>
      </div>
      {!wait && state.turns.length > 0 && (
        <div class="recent code" role="log" aria-live="off" aria-label="Latest activity">
          {recent.length > 0 ? (
            <ActivityLines activity={recent} showsAttempts />
          ) : (
            <span class="muted">Nothing from the maker yet.</span>
          )}
        </div>
      )}
    </>
  );
}

function Countdown({ wait }: { wait: Wait }) {
  const seconds = Math.ceil((Date.parse(wait.until) - useNow(true)) / 1000);
  const left = formatDuration(Math.max(seconds, 1) * 1000);
  return <p role="timer">{wait.why === 'quota' ? `${left} to go.` : `It waits for at most ${left} more.`}</p>;
}

const STARTS_MAKER = 'Starts a maker on these files.';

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
        <span class="muted">A later run has continued this work.</span>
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
        <span class="muted">{first === 'continue' && isVerification(state.info) ? STARTS_MAKER : HINTS[first]}</span>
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
