import { type CapUse, capUses } from '../../core/model/cap-use.ts';
import { type Clock, readClock } from '../../core/model/page.ts';
import type { RunState } from '../../core/model/state.ts';
import { useNow } from '../parts/now.ts';

export function CapsSummary({ state, clock }: { state: RunState; clock: Clock }) {
  const now = useNow(clock.since !== null);
  const workMs = state.ending ? state.workMs : Math.ceil(readClock(clock, now) / 1000) * 1000;
  return (
    <section aria-label="Caps">
      <dl class="caps">
        {capUses({ ...state, workMs }).map((use) => (
          <Cap key={use.name} {...use} />
        ))}
      </dl>
    </section>
  );
}

function Cap({ name, used, cap, share, hit, remark }: CapUse) {
  return (
    <div class={hit ? 'cap hit' : 'cap'}>
      <dt>{name}</dt>
      <dd>
        <span class="used">{used}</span> <span class="muted">of {cap}</span>
        <span class={share === null ? 'meter unknown' : 'meter'}>
          <span style={{ width: `${(share ?? 0) * 100}%` }} />
        </span>
        {(hit || remark) && <span class="remark">{[hit && 'Ended the run', remark].filter(Boolean).join(' · ')}</span>}
      </dd>
    </div>
  );
}
