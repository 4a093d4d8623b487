// biome-ignore lint/style/noRestrictedImports: Checklists are still wired into the engine.
import { conditionFor } from '../../features/checklists/checklist.ts';
import { lastCheck } from '../../model/state.ts';
import type { ListItem } from '../../proof/conditions/checklist/item.ts';
import type { Member } from '../agents.ts';
import type { Run } from '../run.ts';
import { describeCondition } from './conditions.ts';
import { describeFailures } from './failures.ts';
import { describeEarlierRun, describeTurns } from './past.ts';
import { describeRules } from './rules.ts';

/** All that a maker with a fresh context needs for one turn. */
export function writePrompt(run: Run, maker: Member, turn: number, item?: ListItem): string {
  const { state } = run.record;
  const { loop } = run.guard;
  const previous = state.turns.at(-2);
  // A parked item's edits are gone, and its failures with them.
  const isStale = state.items.some(({ id, status }) => id === previous?.item && status === 'parked');
  const check = isStale ? null : lastCheck(state);
  const conditions = item && run.checklist ? [conditionFor(run.checklist, item)] : loop.done;

  const sections: [string, string | undefined][] = [
    ['Goal', state.info.goal],
    ['This turn: one item of the checklist', item && describeItem(run, item)],
    ['From the person who started this', state.notes.map(({ text }) => `- ${text}`).join('\n')],
    ['Done when', `${conditions.map((each) => `- ${describeCondition(each)}`).join('\n')}\n\n${CHECKED_OUTSIDE}`],
    ['What fails now', check ? describeFailures(check, run.runFolder) : undefined],
    ['An earlier run', run.earlier && describeEarlierRun(run.earlier.state, run.earlier.replan)],
    ['Earlier turns', describeTurns(state, state.turns.slice(0, -1))],
    ['Rules', describeRules(run, maker, turn)],
  ];
  return sections.flatMap(([title, body]) => (body ? [`# ${title}\n\n${body.trim()}\n`] : [])).join('\n');
}

const CHECKED_OUTSIDE = 'Donewhen checks this itself after your turn. Nothing that you say or tick counts as proof.';

function describeItem({ checklist, guard }: Run, { title, text }: ListItem): string {
  const others = guard.loop.done.flatMap((each) => ('command' in each ? [`\`${each.command}\``] : []));
  const unbroken = `Nothing that passes now may break${others.length > 0 ? ` (${others.join(', ')})` : ''}.`;
  const body = text.startsWith(title) ? text : `${title}\n${text.slice(text.indexOf('\n') + 1 || text.length)}`;
  return `${body.trim()}\n\nDo this item and no other. ${unbroken} Leave ${checklist?.condition.path} alone: Donewhen ticks it.`;
}
