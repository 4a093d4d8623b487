import { describeAgent, stintsOf } from '../../core/model/attempts.ts';
import { clip, describeBase } from '../../core/model/format.ts';
import { canRestore } from '../../core/model/report.ts';
import { spanOf } from '../../core/model/spans.ts';
import type { RunState } from '../../core/model/state.ts';
import { Action } from '../parts/action.tsx';

export function ReportHeader({ state }: { state: RunState }) {
  const { info, startedAt } = state;
  const span = spanOf(state);
  const changed = span !== null && span.from !== span.to;
  const started = new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const makers = new Set([...stintsOf(state).map(({ maker }) => maker), info.maker].map(describeAgent));
  return (
    <header class="masthead">
      <div class="subject muted">
        <p>
          <strong>{info.loop}</strong> · <time dateTime={startedAt}>{started}</time>
          {info.trigger === 'schedule' && ' · scheduled'}
          {info.against && ` · against ${describeBase(info.against)}`}
          {info.caps.turns > 0 && ` · ${[...makers].join(', ')}`}
        </p>
        <p title={clip(info.goal, 1000)}>{clip(info.goal, 300)}</p>
      </div>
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
    </header>
  );
}
