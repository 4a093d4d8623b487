import { type Stint, stintFigures, stintsOf, stintTitle } from '../../core/model/attempts.ts';
import { describeChanges, stintStatus } from '../../core/model/report.ts';
import { setAsideSpan } from '../../core/model/spans.ts';
import type { RunState } from '../../core/model/state.ts';
import { Diff } from '../diff/diff.tsx';
import { Icon } from '../parts/icon.tsx';
import { Disclosure, Section } from '../parts/layout.tsx';

const ICONS = { working: 'running', good: 'done', dropped: 'flat' } as const;

/** Who worked, what each cost and who won, in a run that had several makers. */
export function Makers({ state }: { state: RunState }) {
  const stints = stintsOf(state);
  if (stints.length === 0) return null;
  return (
    <Section title="Makers">
      <ol class="timeline">
        {stints.map((stint, index) => (
          <li key={index}>
            <Maker id={`maker-${index}`} state={state} stint={stint} />
          </li>
        ))}
      </ol>
    </Section>
  );
}

function Maker({ id, state, stint }: { id: string; state: RunState; stint: Stint }) {
  const { text, tone } = stintStatus(state, stint);
  const { attempt, turns } = stint;
  const span = turns.at(-1)?.takeover ? null : setAsideSpan(state, attempt);
  const changes = span && attempt?.ending?.changes;
  const summary = (
    <>
      <Icon name={ICONS[tone]} />
      <strong>{stintTitle(stint)}</strong>
      <span class="gist">{text}</span>
      <span class="figures muted">{stintFigures(stint)}</span>
    </>
  );
  return (
    <Disclosure id={id} class="turn" summary={summary}>
      <p class="muted">
        {turns.length > 0
          ? `It worked in ${turns.map(({ number }) => `turn ${number}`).join(', ')}.`
          : 'It had no turn.'}
        {changes && ` Its work was set aside: ${describeChanges(changes)}.`}
      </p>
      {span && <Diff span={span} place={{ id }} />}
    </Disclosure>
  );
}
