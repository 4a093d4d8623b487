import type { Wait } from '../../core/model/events.ts';
import { formatDuration } from '../../core/model/format.ts';
import type { RunView } from '../../core/model/page.ts';
import { useHost } from '../host/host.ts';
import { Action } from '../parts/action.tsx';
import { useNow } from '../parts/now.ts';
import { ActivityLines } from '../timeline/records.tsx';

/** The controls of a run that is still going, and the latest of what its agents do. */
export function Live({ view: { state, recent } }: { view: RunView }) {
  const { wait } = state;
  if (!useHost().act) return <p class="muted">The run had not ended when this page was made.</p>;
  return (
    <>
      {wait && <Countdown wait={wait} />}
      <div class="buttons">
        {wait?.why === 'pause' ? (
          <Action does={{ action: 'resume' }} look="primary">
            Resume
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
            <ActivityLines activity={recent} />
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
