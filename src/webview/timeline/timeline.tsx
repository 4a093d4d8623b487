import type { Check } from '../../core/model/check.ts';
import { formatDuration } from '../../core/model/format.ts';
import { canRestore, describeCheck } from '../../core/model/report.ts';
import type { RunState } from '../../core/model/state.ts';
import { makersTurns } from '../../core/model/state.ts';
import { Action } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { Disclosure, Section } from '../parts/layout.tsx';
import { CheckResult } from './check.tsx';
import { logTabs } from './records.tsx';
import { Tabs } from './tabs.tsx';
import { TurnEntry } from './turn.tsx';

export function Timeline({ state }: { state: RunState }) {
  const { firstCheck } = state;
  const turns = makersTurns(state);
  if (!firstCheck && turns.length === 0) return null;
  return (
    <Section title={state.info.caps.turns === 0 ? 'What was checked' : 'What was tried'}>
      <ol class="timeline">
        <li>
          {firstCheck && <Start state={state} check={firstCheck} />}
          <Notes state={state} turn={0} />
        </li>
        {turns.map((turn) => (
          <li key={turn.number}>
            <TurnEntry state={state} turn={turn} />
            <Notes state={state} turn={turn.number} />
          </li>
        ))}
      </ol>
    </Section>
  );
}

function Start({ state, check }: { state: RunState; check: Check }) {
  const summary = (
    <>
      <Icon name={check.holds ? 'done' : 'open'} />
      <strong>{state.info.caps.turns === 0 ? 'Check' : 'Start'}</strong>
      <span class="gist">{describeCheck(check)}</span>
      <span class="figures muted">{formatDuration(check.ms)}</span>
    </>
  );
  const tools = canRestore(state) && (
    <Action does={{ action: 'restore', turn: 0 }} icon="restore">
      Restore to Here…
    </Action>
  );
  return (
    <Disclosure id="start" class="turn" summary={summary}>
      <CheckResult check={check} />
      <Tabs id="start" tabs={logTabs(check)} tools={tools} />
    </Disclosure>
  );
}

function Notes({ state, turn }: { state: RunState; turn: number }) {
  return state.notes
    .filter((note) => note.turn === turn)
    .map(({ text }, index) => (
      <p key={index} class="marked note">
        <Icon name="note" />
        <span class="prose">
          <strong>Your note</strong> {text}
        </span>
      </p>
    ));
}
