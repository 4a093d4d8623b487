import { turnTitle } from '../../core/model/attempts.ts';
import { blockingFinding } from '../../core/model/check.ts';
import { clip, formatDuration, formatSpend, plural } from '../../core/model/format.ts';
import { canRestore, describeTurn, hasAttemptEnded, isAcceptedTurn, makerTroubles } from '../../core/model/report.ts';
import { spanOf, testChangeSpans } from '../../core/model/spans.ts';
import type { RunState, Turn } from '../../core/model/state.ts';
import { Diff, TestChanges } from '../diff/diff.tsx';
import { Action } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { Disclosure, FoldedList } from '../parts/layout.tsx';
import { Prose } from '../parts/prose.tsx';
import { CheckResult } from './check.tsx';
import { activityTab, logTabs, promptTab } from './records.tsx';
import { Tabs } from './tabs.tsx';

interface TurnProps {
  state: RunState;
  turn: Turn;
}

export function TurnEntry({ state, turn }: TurnProps) {
  const { number, maker, check, spend } = turn;
  const item = state.items.find(({ id }) => id === turn.item)?.title ?? turn.item;
  const figures = [
    maker && (maker.changes.count > 0 ? plural(maker.changes.count, 'file') : 'no edits'),
    maker && formatDuration(maker.ms + (check?.ms ?? 0)),
    (maker ? spend.costUsd !== null : spend.costUsd) && formatSpend(spend),
  ];
  const summary = (
    <>
      <TurnIcon state={state} turn={turn} />
      <strong>{turnTitle(turn)}</strong>
      <span class="gist">
        {[item, describeTurn(state, turn)].filter(Boolean).join(': ')}
        {maker?.message.trim() && (
          <q class="said muted">
            <Prose text={clip(maker.message.trim(), 200)} />
          </q>
        )}
      </span>
      <span class="figures muted">{figures.filter(Boolean).join(' · ')}</span>
    </>
  );
  return (
    <Disclosure
      id={`turn-${number}`}
      class="turn"
      startsOpen={number === state.turns.at(-1)?.number && !!state.ending}
      summary={summary}
    >
      <TurnBody state={state} turn={turn} />
    </Disclosure>
  );
}

function TurnIcon({ state, turn }: TurnProps) {
  const { check, outcome, maker, unused } = turn;
  if (check?.holds || isAcceptedTurn(state, turn)) return <Icon name="done" label="Passed" />;
  if (maker?.question !== undefined || blockingFinding(check)) {
    return <Icon name="blocked" label="Not accepted" />;
  }
  if (!outcome)
    return unused || hasAttemptEnded(state, turn) ? (
      <Icon name="open" label="Unfinished" />
    ) : (
      <Icon name="running" label="Running" />
    );
  return outcome.progress === 'better' ? (
    <Icon name="better" label="Progress" />
  ) : (
    <Icon name="flat" label="No progress" />
  );
}

function TurnBody({ state, turn }: TurnProps) {
  const { number, maker, check } = turn;
  const id = `turn-${number}`;
  const span = spanOf(state, number);
  const changed = span !== null && span.from !== span.to;
  const testChanges = testChangeSpans(check);
  const unfinished = state.ending ? 'The run ended first.' : 'Not yet.';
  const tabs = [
    ...(changed ? [{ name: 'Diff', content: <Diff span={span} place={{ id, native: { turn: number } }} /> }] : []),
    ...(testChanges.length > 0 ? [{ name: 'Test Changes', content: <TestChanges spans={testChanges} id={id} /> }] : []),
    activityTab(number, turn.outcome ? undefined : state.updatedAt),
    promptTab(number),
    ...logTabs(check),
  ];
  const tools = (
    <>
      {changed && (
        <Action does={{ action: 'open-changes', turn: number }} icon="diff">
          Open Changes
        </Action>
      )}
      {canRestore(state) && (
        <Action does={{ action: 'restore', turn: number }} icon="restore">
          Restore to Here…
        </Action>
      )}
    </>
  );
  return (
    <>
      <div class="columns">
        <div>
          <h3>The maker said</h3>
          {maker?.message.trim() ? (
            <blockquote>
              <Prose text={maker.message.trim()} />
            </blockquote>
          ) : (
            <p class="muted">{maker ? 'Nothing.' : unfinished}</p>
          )}
          <FoldedList class="stack aside" items={makerTroubles(turn)} most={3}>
            {(trouble) => (
              <p class="marked">
                <Icon name="blocked" />
                <span>{trouble}</span>
              </p>
            )}
          </FoldedList>
        </div>
        <div>
          <h3>The check found</h3>
          {check ? <CheckResult check={check} /> : <p class="muted">{unfinished}</p>}
        </div>
      </div>
      <Tabs id={id} tabs={tabs} tools={tools} />
    </>
  );
}
