import type { Activity, RunEvent } from '../model/events.ts';
import { clip, formatDuration, listSome } from '../model/format.ts';
import { describeCopying } from '../model/report.ts';
import type { RunState } from '../model/state.ts';
import type { Surface } from './next-steps.ts';
import { checkLines } from './terminal/check.ts';
import { endingLines } from './terminal/ending.ts';
import { openingLines } from './terminal/opening.ts';
import { createStyle, marked } from './terminal/style.ts';
import { joinLines, oneLine } from './terminal/text.ts';
import { activityLines, itemLines, makerLines, turnEndLines, waitLines } from './terminal/turn.ts';

/** From here on, silence after the maker's last words would look like a hang. */
const SLOW_CHECK_MS = 5000;

export interface Renderer {
  /** `state` is the run's state with this event applied. An event that needs no words gives `''`. */
  event(event: RunEvent, state: RunState): string;
  activity(activity: Activity): string;
}

/** One run as terminal text. It only ever appends, so a pipe, a log and a replay all read as the live run did. */
export function createRenderer(options: { color: boolean; columns?: number; surface: Surface }): Renderer {
  const style = createStyle(options);
  const heading = (text: string, aside = '') => ['', `${style.paint('bold', text)}${style.paint('dim', aside)}`];
  const remark = (text: string) => marked(style, 'cyan', '·', text);
  let makerSpoke = false;
  let lastCheckMs = 0;
  const slowCheckLines = () =>
    lastCheckMs < SLOW_CHECK_MS ? [] : remark(`Checking. Last time it took ${formatDuration(lastCheckMs)}.`);

  function linesFor(event: RunEvent, state: RunState): string[] {
    switch (event.type) {
      case 'run.started':
        return openingLines(event, style);
      case 'work.started':
        return event.inherited.length > 0
          ? remark(`Left by an unfinished run, and judged again: ${oneLine(listSome(event.inherited))}`)
          : [];
      case 'copy.progress':
        return remark(describeCopying(event));
      case 'check.started':
        return event.turn === 0 ? heading(state.info.caps.turns === 0 ? 'Check' : 'First check') : slowCheckLines();
      case 'review.started':
        return remark('The checker is reading the work.');
      case 'check.ended':
        lastCheckMs = event.conditions.reduce((sum, { ms }) => sum + ms, 0);
        return checkLines(event, style);
      case 'turn.started': {
        makerSpoke = false;
        const item = state.items.find(({ id }) => id === event.item)?.title ?? event.item;
        return heading(`Turn ${event.turn}`, item ? `  ${clip(oneLine(item), 100)}` : '');
      }
      case 'maker.ended': {
        const unheard = !makerSpoke && event.message.trim();
        const said = unheard ? activityLines({ by: 'maker', kind: 'text', text: event.message }, style) : [];
        const turn = state.turns.at(-1);
        return [...said, ...(turn ? makerLines(turn, style) : [])];
      }
      case 'turn.ended':
        return turnEndLines(event, state, style);
      case 'wait.started':
        return waitLines(event, event.at, style);
      case 'wait.ended':
        return remark('Going on.');
      case 'notice':
        return remark(event.text);
      case 'note':
        return remark(`Your note: ${event.text}`);
      case 'file.saved':
        return event.pulled ? [] : remark(`You saved ${oneLine(event.path)}, so that change counts as yours.`);
      case 'item.changed':
        return itemLines(event, style);
      case 'run.ended':
        return ['', ...endingLines(state, event, style, options.surface)];
      default:
        return [];
    }
  }

  return {
    event: (event, state) => joinLines(linesFor(event, state)),
    activity(activity) {
      // What the checker has to say arrives as a finding. Its own text is the same verdict, as raw JSON.
      if (activity.by === 'checker' && activity.kind === 'text') return '';
      makerSpoke ||= activity.kind === 'text';
      return joinLines(activityLines(activity, style));
    },
  };
}
