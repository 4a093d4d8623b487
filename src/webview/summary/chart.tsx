import { type Check, countFailures } from '../../core/model/check.ts';
import { formatSpend } from '../../core/model/format.ts';
import type { Spend } from '../../core/model/spend.ts';
import type { RunState } from '../../core/model/state.ts';
import { Section } from '../parts/section.tsx';

/** `value` is `null` where it is not known, which is drawn as a gap and never as zero. */
interface Bar {
  tick: string;
  value: number | null;
  text: string;
  tone: 'failing' | 'holding' | 'spend';
}

/** Past this many bars there is no room for a figure on each. */
const MOST_LABELLED = 9;

export function Chart({ state }: { state: RunState }) {
  const { firstCheck, ending } = state;
  const turns = state.turns.filter((turn) => turn.check || ending);
  if (!turns.some((turn) => turn.check)) return null;
  const failures = [failureBar('Start', firstCheck), ...turns.map((turn) => failureBar(`${turn.number}`, turn.check))];
  const spend = turns.map((turn) => spendBar(`${turn.number}`, turn.spend));
  return (
    <div class="columns">
      <Bars title="Failures by turn" bars={failures} />
      <Bars title="Spend by turn" bars={spend} />
    </div>
  );
}

function failureBar(tick: string, check: Check | null | undefined): Bar {
  const value = check ? countFailures(check) : null;
  return { tick, value, text: value === null ? 'not checked' : `${value}`, tone: value === 0 ? 'holding' : 'failing' };
}

function spendBar(tick: string, spend: Spend): Bar {
  return { tick, value: spend.costUsd, text: spend.costUsd === null ? 'unknown' : formatSpend(spend), tone: 'spend' };
}

function Bars({ title, bars }: { title: string; bars: Bar[] }) {
  const tallest = bars.reduce((best, bar) => ((bar.value ?? -1) > (best.value ?? -1) ? bar : best));
  const dense = bars.length > MOST_LABELLED;
  const tickEvery = dense ? Math.ceil(bars.length / 6) : 1;
  const describe = ({ tick, text }: Bar) => `${tick === 'Start' ? tick : `Turn ${tick}`}: ${text}`;
  if (tallest.value === null) {
    return (
      <Section title={title}>
        <p class="muted">Unknown: the maker reported nothing.</p>
      </Section>
    );
  }
  return (
    <Section title={title} aside={dense && `At most ${tallest.text}`}>
      <div class={dense ? 'bars dense' : 'bars'} role="img" aria-label={bars.map(describe).join(', ')}>
        {bars.map((bar, index) => (
          <div key={bar.tick} class="slot" title={describe(bar)}>
            {!dense && <span class={bar.value === null ? 'muted' : ''}>{bar.value === null ? '?' : bar.text}</span>}
            {bar.value !== null && (
              <span class={`bar ${bar.tone}`} style={{ '--share': bar.value / (tallest.value || 1) }} />
            )}
            {index % tickEvery === 0 && <span class="tick">{bar.tick}</span>}
          </div>
        ))}
      </div>
    </Section>
  );
}
