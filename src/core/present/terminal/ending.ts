import { turnsUsed } from '../../model/attempts.ts';
import type { Ending } from '../../model/events.ts';
import { formatDuration, formatMoney, formatSpend, plural } from '../../model/format.ts';
import { outcomeSentence, outcomeTitle } from '../../model/outcome.ts';
import { describeChanges, stintLines } from '../../model/report.ts';
import type { RunState } from '../../model/state.ts';
import { nextSteps, type Surface } from '../next-steps.ts';
import { changedFileLines } from './changes.ts';
import { beside, labelled, type Style, toneOf } from './style.ts';
import { indent, table } from './text.ts';

const MOST_FILES = 8;

/** The verdict and why, what it cost, what changed, and what to do next. */
export function endingLines(state: RunState, ending: Ending, style: Style, surface: Surface): string[] {
  const { changes, landing } = ending;
  const changed = changes?.count
    ? [describeChanges(changes), ...changedFileLines(changes, style, MOST_FILES, state.theirs)]
    : ['nothing'];
  const steps = nextSteps(state, ending, surface).map(({ command, why }) => [
    style.paint('cyan', command),
    style.paint('dim', why),
  ]);
  return [
    style.paint('bold', style.paint(toneOf(ending.outcome), outcomeTitle(ending))),
    ...indent(style.fit(outcomeSentence(state, ending), 2)),
    '',
    ...labelled(style, 'Spent', [describeUse(state, ending)]),
    ...labelled(style, 'Makers', stintLines(state)),
    ...beside(style, 'Changed', changes ? changed : []),
    ...labelled(style, 'Landing', landing ? [landing.summary] : []),
    ...beside(style, 'Next', table(steps)),
  ];
}

function describeUse(state: RunState, ending: Ending): string {
  const { caps } = state.info;
  const basis = { reported: '', estimated: ' (estimated)', partial: ' (part was not reported)' }[ending.costBasis];
  const ceiling = formatMoney(caps.costUsd);
  return [
    ending.costUsd === null ? 'cost not reported' : `${formatSpend(ending)} of ${ceiling}${basis}`,
    ...(caps.turns > 0 ? [`${state.attempts ? turnsUsed(state) : ending.turns} of ${plural(caps.turns, 'turn')}`] : []),
    `${formatDuration(ending.workMs)} of ${formatDuration(caps.timeMs)}`,
  ].join(' · ');
}
