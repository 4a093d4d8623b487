import { NO_CHANGES } from '../../model/changes.ts';
import type { Activity, Item, TurnOutcome, Wait } from '../../model/events.ts';
import { clip, formatDuration, listSome } from '../../model/format.ts';
import { statusLine } from '../../model/outcome.ts';
import { describeChanges, makerTroubles } from '../../model/report.ts';
import type { RunState, Turn } from '../../model/state.ts';
import { marked, type Style } from './style.ts';
import { indent, oneLine } from './text.ts';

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

export function makerLines(turn: Turn, style: Style): string[] {
  const { changes = NO_CHANGES } = turn.maker ?? {};
  const paths = changes.files.map((file) => oneLine(file.path));
  const changed = changes.count > 0 ? `Changed ${describeChanges(changes)}: ${listSome(paths)}` : 'Changed nothing';
  const troubles = makerTroubles(turn).flatMap((text) => marked(style, 'yellow', '!', clip(text, 1000)));
  return [...troubles, ...indent(style.fit(changed, 2))];
}

export function turnEndLines({ progress, summary }: TurnOutcome, state: RunState, style: Style): string[] {
  const told = summary && !state.turns.at(-1)?.check?.holds;
  return indent([
    ...(told ? style.fit(`${PROGRESS[progress]}: ${summary}`, 2) : []),
    style.paint('dim', statusLine(state)),
  ]);
}

export function waitLines({ why, text, until }: Wait, at: string, style: Style): string[] {
  const longest = formatDuration(Math.max(Date.parse(until) - Date.parse(at), 0));
  const clock = why === 'quota' ? `, until ${new Date(until).toTimeString().slice(0, 8)}` : '';
  return marked(style, 'yellow', '…', `${text} (at most ${longest}${clock})`);
}

export function itemLines({ title, status, detail }: Item, style: Style): string[] {
  const text = `Item ${status}: ${clip(oneLine(title), 200)}${detail ? ` (${clip(oneLine(detail), 400)})` : ''}`;
  return status === 'accepted' ? marked(style, 'green', '✓', text) : marked(style, 'yellow', '!', text);
}
