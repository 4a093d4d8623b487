import type { Activity, Cut, Item, MakerOutcome, TurnOutcome, Wait } from '../../model/events.ts';
import { clip, formatDuration, listSome } from '../../model/format.ts';
import { statusLine } from '../../model/outcome.ts';
import type { RunState } from '../../model/state.ts';
import { changeTotals } from './changes.ts';
import { marked, type Style } from './style.ts';
import { indent, oneLine } from './text.ts';

const CUTS: Record<Cut, string> = {
  cost: 'at the cost cap',
  tokens: 'at the token cap',
  steps: 'at its cap of steps',
  'turn-time': 'at its time cap',
  silence: 'because the maker went silent',
  stop: 'because the run is ending',
};

const PROGRESS: Record<TurnOutcome['progress'], string> = {
  better: 'Progress',
  new: 'Something new',
  none: 'No progress',
};

/** An agent's own words stand behind a bar, so that they are never taken for Donewhen's. */
export function activityLines(activity: Activity, style: Style): string[] {
  const bar = style.paint('dim', '│');
  if (activity.kind === 'tool') {
    const call = `→ ${oneLine(activity.name)} ${clip(oneLine(activity.text), 300)}`;
    return indent(style.fit(call, 4).map((line) => `${bar} ${style.paint('dim', line)}`));
  }
  return indent(style.fit(activity.text.trimEnd(), 4).map((line) => (line ? `${bar} ${line}` : bar)));
}

export function makerLines({ cut, fault, denied, changes }: MakerOutcome, style: Style): string[] {
  const warnings = [
    ...(cut ? [`The turn was cut short ${CUTS[cut]}.`] : []),
    ...(fault ? [fault.message] : []),
    ...(denied.length > 0 ? [`Not allowed: ${clip(oneLine(listSome(denied)), 400)}`] : []),
  ];
  const paths = changes.files.map((file) => oneLine(file.path));
  const changed = changes.count > 0 ? `Changed ${changeTotals(changes)}: ${listSome(paths)}` : 'Changed nothing';
  return [...warnings.flatMap((text) => marked(style, 'yellow', '!', text)), ...indent(style.fit(changed, 2))];
}

export function turnEndLines({ progress, summary }: TurnOutcome, state: RunState, style: Style): string[] {
  const told = summary && !state.turns.at(-1)?.check?.holds;
  return indent([
    ...(told ? style.fit(`${PROGRESS[progress]}: ${summary}`, 2) : []),
    style.paint('dim', statusLine(state)),
  ]);
}

export function waitLines({ text, until }: Wait, at: string, style: Style): string[] {
  const longest = formatDuration(Math.max(Date.parse(until) - Date.parse(at), 0));
  const clock = new Date(until).toTimeString().slice(0, 8);
  return marked(style, 'yellow', '…', `${text} (at most ${longest}, until ${clock})`);
}

export function itemLines({ title, status, detail }: Item, style: Style): string[] {
  const text = `Item ${status}: ${clip(oneLine(title), 200)}${detail ? ` (${clip(oneLine(detail), 400)})` : ''}`;
  return status === 'accepted' ? marked(style, 'green', '✓', text) : marked(style, 'yellow', '!', text);
}
