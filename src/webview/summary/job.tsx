import { describeJob } from '../../core/model/report.ts';
import type { RunState } from '../../core/model/state.ts';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/layout.tsx';

/** The runs that led to this one, and what the person decided after each. */
export function JobSummary({ state }: { state: RunState }) {
  if (!state.job) return null;
  return (
    <Section title="Earlier runs" aside={describeJob(state)}>
      <ol class="stack">
        {state.job.steps.map(({ runId, title, sentence, followUp }) => (
          <li key={runId} class="marked">
            <Icon name="note" />
            <div>
              <strong>{title}.</strong> <span class="muted">{sentence}</span>
              <p>{followUp}</p>
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
