import { blockingFinding } from '../../core/model/check.ts';
import type { Ending } from '../../core/model/events.ts';
import type { RunView } from '../../core/model/page.ts';
import { headline } from '../../core/model/report.ts';
import { testChangeSpans } from '../../core/model/spans.ts';
import { lastCheck, type RunState } from '../../core/model/state.ts';
import { TestChanges } from '../diff/diff.tsx';
import { FileLocation } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { Prose } from '../parts/prose.tsx';
import { Live, Offers } from './controls.tsx';

export function VerdictSummary({ view }: { view: RunView }) {
  const { state } = view;
  const { ending, wait } = state;
  const { title, sentence: whole } = headline(state);
  // A question that is too long for the sentence is shown once, whole, below it.
  const isCut = ending?.reason === 'question' && !whole.includes(ending.detail ?? '');
  const sentence = isCut ? 'The maker asks:' : whole;
  const status = ending?.outcome ?? (wait ? 'waiting' : 'running');
  return (
    <section class="verdict" aria-label="Verdict">
      <Icon name={status} />
      <div class="verdict-body">
        <div role="status">
          <h1>{title}</h1>
          <p class="sentence">
            <Prose text={sentence} />
          </p>
        </div>
        {ending ? (
          <>
            {!state.hasOriginalsBack && <Evidence state={state} ending={ending} sentence={sentence} />}
            <Offers state={state} ending={ending} continued={view.continued} />
          </>
        ) : (
          <Live view={view} />
        )}
      </div>
    </section>
  );
}

/** What a person needs to see before they decide, beyond what the sentence had room for. */
function Evidence({ state, ending, sentence }: { state: RunState; ending: Ending; sentence: string }) {
  const { detail, resetsAt, outcome } = ending;
  const finding = outcome === 'blocked' ? blockingFinding(lastCheck(state)) : undefined;
  const testChanges = ending.reason === 'test-change' ? testChangeSpans(lastCheck(state)) : [];
  const untold = [...new Set([detail ?? '', finding?.message ?? ''])].filter((text) => !sentence.includes(text));
  return (
    <>
      {untold.map((text) => (
        <blockquote key={text}>
          <Prose text={text} />
        </blockquote>
      ))}
      {resetsAt && <p>The quota resets at {new Date(resetsAt).toLocaleString()}.</p>}
      {finding?.file && (
        <p>
          <FileLocation {...finding} />
        </p>
      )}
      {testChanges.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by keyboard.
        <section class="evidence" aria-label="The change to decide on" tabIndex={0}>
          <TestChanges spans={testChanges} id="verdict" />
        </section>
      )}
    </>
  );
}
