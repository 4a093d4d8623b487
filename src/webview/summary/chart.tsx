import { type Check, countFailures, isUnmet } from '../../core/model/check.ts';
import { formatSpend } from '../../core/model/format.ts';
import type { Spend } from '../../core/model/spend.ts';
import type { RunState } from '../../core/model/state.ts';
import { makersTurns } from '../../core/model/state.ts';
import { Section } from '../parts/layout.tsx';

/** `value` is `null` where it is not known, which is drawn as a gap and never as zero. */
interface Bar {
  tick: string;
  value: number | null;
  text: string;
  tone: 'failing' | 'holding' | 'spend';
}

/** Past this many bars there is no room for a figure on each. */
const MOST_LABELLED = 9;

interface Point {
  tick: string;
  check?: Check | null;
}

export function Chart({ state }: { state: RunState }) {
  const { firstCheck, ending } = state;
  const turns = makersTurns(state)
    .filter((turn) => turn.check || ending)
    .sort((a, b) => a.number - b.number);
  if (!turns.some((turn) => turn.check)) return null;
  const points = [
    { tick: 'Start', check: firstCheck },
    ...turns.map(({ number, check }) => ({ tick: `${number}`, check })),
  ];
  const conditions = points.flatMap(({ check }) => check?.conditions ?? []);
  // Bars stand on zero, so a number that goes below it is left to the timeline.
  const measures = state.info.conditions.filter(({ name }) => {
    const values = conditions.flatMap((condition) => (condition.name === name ? (condition.measured ?? []) : []));
    return values.length > 0 && values.every((value) => value >= 0);
  });
  // Where only a measure fell short, the failures would be one for every turn and say nothing.
  const hasFailures = conditions.some((one) => isUnmet(one) && !measures.some(({ name }) => name === one.name));
  return (
    <div class="columns">
      {(hasFailures || measures.length === 0) && (
        <Bars title="Failures by turn" bars={points.map((point) => failureBar(point, firstCheck))} />
      )}
      {measures.map(({ name }) => (
        <Bars key={name} title={name} bars={points.map((point) => measureBar(point, name))} />
      ))}
      <Bars title="Spend by turn" bars={turns.map((turn) => spendBar(`${turn.number}`, turn.spend))} />
    </div>
  );
}

function measureBar({ tick, check }: Point, name: string): Bar {
  const { measured = null, kind, status } = check?.conditions.find((condition) => condition.name === name) ?? {};
  const figure = measured?.toLocaleString(undefined, { maximumFractionDigits: 2 });
  const text = figure === undefined ? 'not measured' : `${figure}${kind === 'coverage' ? '%' : ''}`;
  return { tick, value: measured, text, tone: status === 'holds' ? 'holding' : 'failing' };
}

function failureBar({ tick, check }: Point, first: Check | null): Bar {
  const ran = (each?: Check | null) =>
    each?.conditions.reduce((sum, { tests }) => sum + (tests ? tests.passed + tests.failed : 0), 0) ?? 0;
  // A broken build is one failure that hides all the others, and must not look like the best turn.
  if (check && first && !check.holds && ran(check) < ran(first) && countFailures(check) < countFailures(first))
    return { tick, value: null, text: 'fewer tests ran', tone: 'failing' };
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
