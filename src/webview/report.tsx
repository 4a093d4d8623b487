import type { RunView } from '../core/model/page.ts';
import { inheritedSpan, spanOf } from '../core/model/spans.ts';
import { lastCheck, type RunState } from '../core/model/state.ts';
import { Diff } from './diff/diff.tsx';
import { Section } from './parts/layout.tsx';
import { CapsSummary } from './summary/caps.tsx';
import { Changed } from './summary/changed.tsx';
import { Chart } from './summary/chart.tsx';
import { ChecklistSummary } from './summary/checklist.tsx';
import { ReportHeader } from './summary/header.tsx';
import { JobSummary } from './summary/job.tsx';
import { Makers } from './summary/makers.tsx';
import { Notices } from './summary/notices.tsx';
import { PullRequests } from './summary/pull-requests.tsx';
import { Requirements } from './summary/requirements.tsx';
import { Setup } from './summary/setup.tsx';
import { VerdictSummary } from './summary/verdict.tsx';
import { CheckResult } from './timeline/check.tsx';
import { Timeline } from './timeline/timeline.tsx';

/** In the order of a returning reader's questions: is it done, what next, what did it cost, what changed, and how. */
export function ReportPage({ view }: { view: RunView }) {
  const { state } = view;
  const span = spanOf(state);
  const inherited = inheritedSpan(state);
  return (
    <>
      <ReportHeader state={state} />
      <VerdictSummary view={view} />
      <Requirements requirements={lastCheck(state)?.requirements} />
      <CapsSummary state={state} clock={view.clock} />
      <Notices state={state} />
      <JobSummary state={state} />
      <div class="columns">
        <Conditions state={state} />
        <Changed state={state} />
      </div>
      <Makers state={state} />
      <PullRequests state={state} />
      <ChecklistSummary items={state.items} />
      <Chart state={state} />
      <Timeline state={state} />
      {span && span.from !== span.to && (
        <Section title={state.ending ? `Diff of the whole ${state.job ? 'job' : 'run'}` : 'Diff so far'}>
          <Diff span={span} place={{ id: 'run', native: {} }} />
        </Section>
      )}
      {inherited && (
        <Section title="Inherited" aside="Changes that an unfinished run left. This run checks them too">
          <Diff span={inherited} place={{ id: 'inherited' }} />
        </Section>
      )}
      <Setup state={state} />
    </>
  );
}

function Conditions({ state }: { state: RunState }) {
  const check = lastCheck(state);
  const title = check?.holds ? 'What was proven' : check && state.ending ? 'What still fails' : 'Conditions';
  return (
    <Section title={title}>
      {check ? (
        <CheckResult check={check} />
      ) : (
        <p class="muted">Not checked: {state.info.conditions.map(({ name }) => name).join(', ')}</p>
      )}
    </Section>
  );
}
