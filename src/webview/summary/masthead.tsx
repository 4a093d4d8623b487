import { clip } from '../../core/model/format.ts';
import { canRestore, describeAgent, spanOf } from '../../core/model/report.ts';
import type { RunState } from '../../core/model/state.ts';
import { Action } from '../parts/action.tsx';

export function Masthead({ state }: { state: RunState }) {
  const { info, startedAt } = state;
  const span = spanOf(state);
  const changed = span !== null && span.from !== span.to;
  const started = new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <header class="masthead">
      <p class="muted">
        <strong>{info.loop}</strong> · {clip(describeAgent(info.maker), 50)} ·{' '}
        <time dateTime={startedAt}>{started}</time>
        {info.trigger === 'schedule' && ' · scheduled'}
      </p>
      <div class="tools">
        {changed && (
          <Action does={{ action: 'open-changes' }} icon="diff">
            Open Changes
          </Action>
        )}
        {canRestore(state) && (
          <Action does={{ action: 'restore' }} icon="restore">
            Restore…
          </Action>
        )}
        <Action does={{ action: 'export' }} icon="export">
          Export…
        </Action>
      </div>
      <p class="goal muted" title={clip(info.goal, 1000)}>
        {clip(info.goal, 300)}
      </p>
    </header>
  );
}
