import { describeAgent, stintsOf, TAKEOVER_CAUSES } from '../model/attempts.ts';
import type { Activity, CheckProgress, RunEvent } from '../model/events.ts';
import { clip, formatDuration, listSome } from '../model/format.ts';
import { summarizePull } from '../model/pull-request.ts';
import { describeCopying, describeProgress, stintStatus } from '../model/report.ts';
import { type RunState, withTurnsLast } from '../model/state.ts';
import type { Surface } from './next-steps.ts';
import { checkLines } from './terminal/check.ts';
import { endingLines } from './terminal/ending.ts';
import { openingLines } from './terminal/opening.ts';
import { createStyle, marked } from './terminal/style.ts';
import { joinLines, oneLine } from './terminal/text.ts';
import { activityLines, itemLines, makerLines, turnEndLines, waitLines } from './terminal/turn.ts';

const MARK_WIDTH = 4;

export interface Renderer {
  /** `state` is the run's state with this event applied. An event that needs no words gives `''`. */
  event(event: RunEvent, state: RunState): string;
  activity(activity: Activity): string;
}

/** One run as terminal text. It only ever appends, so a pipe, a log and a replay all read as the live run did. */
export function createRenderer(options: { color: boolean; columns?: number; surface: Surface }): Renderer {
  const [whole, beside] = [
    createStyle(options),
    createStyle({ ...options, columns: options.columns && options.columns - MARK_WIDTH }),
  ];
  let style = whole;
  const heading = (text: string, aside = '') => ['', `${style.paint('bold', text)}${style.paint('dim', aside)}`];
  const remark = (text: string) => marked(style, 'cyan', '·', text);
  const hasSpoken = new Set<number | undefined>();
  // Lines cannot be taken back, so there is one for each quarter of the time that the check took before.
  let quartersShown = 0;
  const progressLines = (progress: CheckProgress) => {
    const [before, quarters] = [quartersShown, Math.floor((4 * progress.ms) / progress.lastMs)];
    quartersShown = quarters;
    if (progress.ms === 0) return remark(`Checking. Last time it took ${formatDuration(progress.lastMs)}.`);
    return quarters > before ? remark(`Checking: ${describeProgress(progress)}.`) : [];
  };
  let quarterCopied = -1;
  const copyingLines = (progress: { done: number; total: number }) => {
    const before = quarterCopied;
    quarterCopied = Math.floor((4 * progress.done) / progress.total);
    return quarterCopied === before ? [] : remark(describeCopying(progress));
  };
  let pullNews = '';

  function linesFor(event: RunEvent, state: RunState): string[] {
    switch (event.type) {
      case 'run.started':
        return openingLines(event, style);
      case 'work.started':
        return event.inherited.length > 0
          ? remark(`Left by an unfinished run, and checked again: ${oneLine(listSome(event.inherited))}`)
          : [];
      case 'copy.progress':
        return copyingLines(event);
      case 'step.started':
        return remark(event.text);
      case 'check.started':
        return event.turn === 0 ? heading(state.info.caps.turns === 0 ? 'Check' : 'First check') : [];
      case 'check.progress':
        return progressLines(event);
      case 'review.started':
        return remark('The checker is reading the work.');
      case 'check.ended':
        return checkLines(event, style);
      case 'turn.started': {
        hasSpoken.delete(event.attempt);
        const item = state.items.find(({ id }) => id === event.item)?.title ?? event.item;
        return heading(`Turn ${event.turn}`, item ? `  ${clip(oneLine(item), 100)}` : '');
      }
      case 'maker.ended': {
        const unheard = !hasSpoken.has(event.attempt) && event.message.trim();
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
      case 'attempt.started':
        return remark(`Starting ${clip(describeAgent(event.maker), 200)} in a copy.`);
      case 'attempt.ended':
        return stintsOf(state)
          .filter(({ attempt }) => attempt?.number === event.attempt)
          .slice(-1)
          .flatMap((stint) => remark(`${stintStatus(state, stint).text}.`));
      case 'maker.changed': {
        const from = event.undone.length > 0 ? ', from the best files so far' : '';
        return remark(
          `This agent ${TAKEOVER_CAUSES[event.why]}, so ${clip(describeAgent(event.maker), 200)} takes over${from}.`,
        );
      }
      case 'item.changed':
        return itemLines(event, style);
      case 'pull.changed': {
        const { status, number, url, checks } = event.pull;
        const news =
          status === 'unopened' ? '' : `Pull request ${number} (${url}): ${summarizePull({ status, checks })}.`;
        const isNew = news !== '' && news !== pullNews;
        pullNews = news;
        return isNew ? remark(oneLine(news)) : [];
      }
      case 'run.ended':
        return ['', ...endingLines(state, event, style, options.surface)];
      default:
        return [];
    }
  }

  /** Where attempts work at once their lines are mixed, so each line starts with its attempt's number. */
  function from(attempt: number | undefined, write: () => string[]): string {
    style = attempt ? beside : whole;
    const mark = style.paint('cyan', `[${attempt}]`.padEnd(MARK_WIDTH));
    return joinLines(attempt ? write().flatMap((line) => (line ? mark + line : [])) : write());
  }

  return {
    event: (event, state) =>
      from(event.attempt, () => linesFor(event, event.attempt ? withTurnsLast(state, event.attempt) : state)),
    activity(activity) {
      // What the checker has to say arrives as a finding. Its own text is the same verdict, as raw JSON.
      if (activity.by === 'checker' && activity.kind === 'text') return '';
      if (activity.kind === 'text') hasSpoken.add(activity.attempt);
      return from(activity.attempt, () => activityLines(activity, style));
    },
  };
}
