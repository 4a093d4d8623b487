import { TAKEOVER_CAUSES } from '../../model/attempts.ts';
import { clip, listSome, plural } from '../../model/format.ts';
import { outcomeTitle } from '../../model/outcome.ts';
import { CUTS, describeTurn as resultOf } from '../../model/report.ts';
import type { RunState, Turn } from '../../model/state.ts';

const MOST_TURNS = 8;
/** Enough that the maker need not find out again, one refusal at a time. */
const MOST_DENIED = 40;

/** What the latest turns tried and what came of it, without their failures, which are out of date. */
export function describeTurns(state: RunState, turns: readonly Turn[]): string {
  const hidden = turns.length - MOST_TURNS;
  const lines = turns.slice(-MOST_TURNS).map((turn) => describeTurn(state, turn));
  return [...(hidden > 0 ? [`(${plural(hidden, 'turn')} before these are left out.)`] : []), ...lines].join('\n');
}

export function describeEarlierRun(state: RunState, replan: boolean): string {
  const { ending, turns } = state;
  const asked = ending?.reason === 'question' ? ` It asked: ${ending.detail}` : '';
  return [
    `This carries on a run that ended "${ending ? outcomeTitle(ending) : 'interrupted'}".${asked}`,
    describeTurns(state, turns),
    ...(replan ? ['That approach did not work. Before you edit, find out why, and make a different plan.'] : []),
  ].join('\n');
}

function describeTurn(state: RunState, turn: Turn): string {
  const { number, maker, outcome } = turn;
  const paths = maker?.changes.files.map(({ path }) => path) ?? [];
  const parts = [
    `- Turn ${number} changed ${paths.length > 0 ? listSome(paths, 6) : 'nothing'}.`,
    maker?.cut && `It was cut short ${CUTS[maker.cut]}.`,
    maker?.denied.length &&
      `It was not allowed to run: ${listSome(
        [...new Set(maker.denied)].map((each) => `\`${clip(each, 80)}\``),
        MOST_DENIED,
      )}.`,
    outcome && `Result: ${resultOf(state, turn)}.`,
    maker?.message.trim() && `It said: ${JSON.stringify(clip(maker.message.replace(/\s+/g, ' ').trim(), 700))}`,
    turn.undone && 'Its edits have been taken back.',
    turn.takeover &&
      `Up to here another agent was at work. It ${TAKEOVER_CAUSES[turn.takeover.why]}, so you have taken over.`,
  ];
  return parts.filter(Boolean).join(' ');
}
