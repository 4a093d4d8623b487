import { blockingFinding } from '../../model/check.ts';
import { clip, listSome, plural } from '../../model/format.ts';
import { outcomeTitle } from '../../model/outcome.ts';
import { CUTS } from '../../model/report.ts';
import type { RunState, Turn } from '../../model/state.ts';

const MOST_TURNS = 8;

/** What the latest turns tried and what came of it, without their failures, which are out of date. */
export function describeTurns(turns: readonly Turn[]): string {
  const hidden = turns.length - MOST_TURNS;
  const lines = turns.slice(-MOST_TURNS).map(describeTurn);
  return [...(hidden > 0 ? [`(${plural(hidden, 'turn')} before these are left out.)`] : []), ...lines].join('\n');
}

export function describeEarlierRun({ ending, turns }: RunState, replan: boolean): string {
  const asked = ending?.reason === 'question' ? ` It asked: ${ending.detail}` : '';
  return [
    `This carries on a run that ended "${ending ? outcomeTitle(ending) : 'interrupted'}".${asked}`,
    describeTurns(turns),
    ...(replan ? ['That approach did not work. Before you edit, find out why, and make a different plan.'] : []),
  ].join('\n');
}

function describeTurn({ number, maker, outcome, check }: Turn): string {
  const paths = maker?.changes.files.map(({ path }) => path) ?? [];
  const parts = [
    `- Turn ${number} changed ${paths.length > 0 ? listSome(paths, 6) : 'nothing'}.`,
    maker?.cut && `It was cut short ${CUTS[maker.cut]}.`,
    maker?.denied.length && `It was not allowed to run: ${clip(maker.denied.join('; '), 200)}.`,
    outcome && `Result: ${outcome.summary}${blockingFinding(check) ? ', and its pass was refused' : ''}.`,
    maker?.message.trim() && `It said: ${JSON.stringify(clip(maker.message.replace(/\s+/g, ' ').trim(), 700))}`,
  ];
  return parts.filter(Boolean).join(' ');
}
