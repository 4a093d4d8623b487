import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Check } from '../../core/model/check.ts';
import type { Activity } from '../../core/model/events.ts';
import { clip } from '../../core/model/format.ts';
import { readable } from '../../core/model/readable.ts';
import { Loaded } from '../parts/loaded.tsx';
import { Windowed } from '../parts/windowed.tsx';
import type { Tab } from './tabs.tsx';

export function promptTab(turn: number): Tab {
  const content = <Loaded<'prompt'> request={{ kind: 'prompt', turn }}>{(text) => <LongText text={text} />}</Loaded>;
  return { name: 'Prompt', content };
}

/** `version` changes while the turn is live, which loads what has come since. */
export function activityTab(turn: number, version?: string): Tab {
  const content = (
    <Loaded<'activity'> request={{ kind: 'activity', turn }} version={version}>
      {(activity) => (
        <Scroller empty={activity.length === 0}>
          <Windowed rows={activity} draw={(rows) => <ActivityLines activity={rows} />} />
        </Scroller>
      )}
    </Loaded>
  );
  return { name: 'Tool Calls', content };
}

export function logTabs(check: Check | null | undefined): Tab[] {
  // Conditions that name one command share its log.
  const logs = new Map(check?.conditions.flatMap(({ log, name }) => (log ? [[log, name]] : [])));
  const content = [...logs].map(([file, name]) => (
    <div key={file}>
      {logs.size > 1 && <h3>{name}</h3>}
      <Loaded<'log'> request={{ kind: 'log', file }}>{(text) => <LongText text={text} />}</Loaded>
    </div>
  ));
  return logs.size > 0 ? [{ name: 'Full Log', content }] : [];
}

function LongText({ text }: { text: string }) {
  const lines = useMemo(() => text.trimEnd().split(/\r?\n/), [text]);
  const draw = (rows: string[]) => <pre>{`${readable(rows.map((row) => clip(row, 4000)).join('\n'))}\n`}</pre>;
  return (
    <Scroller empty={text.trim() === ''}>
      <Windowed rows={lines} draw={draw} />
    </Scroller>
  );
}

function Scroller({ empty, children }: { empty: boolean; children: ComponentChildren }) {
  if (empty) return <p class="empty">Nothing was recorded.</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by keyboard.
    <div class="scroller code" tabIndex={0}>
      {children}
    </div>
  );
}

export function ActivityLines({ activity, showsAttempts }: { activity: Activity[]; showsAttempts?: boolean }) {
  return activity.map((entry, index) => (
    <div key={index} class={`activity ${entry.kind}`}>
      {showsAttempts && entry.attempt && <span class="tag">attempt {entry.attempt}</span>}
      {entry.by === 'checker' && <span class="tag">checker</span>}
      {entry.kind === 'tool' && <strong>{readable(entry.name)} </strong>}
      {readable(clip(entry.text.trim(), 4000))}
    </div>
  ));
}
