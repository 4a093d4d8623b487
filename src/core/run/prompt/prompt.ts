import type { ListItem } from '../../conditions/checklist/item.ts';
import { formatMoney } from '../../model/format.ts';
import { lastCheck } from '../../model/state.ts';
import { remainingFor } from '../budget.ts';
import { conditionFor } from '../checklist/checklist.ts';
import type { Member } from '../crew.ts';
import type { Run } from '../run.ts';
import { describeCondition } from './conditions.ts';
import { describeFailures } from './failures.ts';
import { describeEarlierRun, describeTurns } from './past.ts';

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
    ['Earlier turns', describeTurns(state.turns.slice(0, -1))],
    ['Rules', rules(run, maker, turn)],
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

function rules({ record: { state }, caps, guard: { loop } }: Run, maker: Member, turn: number): string {
  const { allow, permissions } = maker.settings;
  const quoted = (names: string[]) => names.map((name) => `\`${name}\``).join(', ');
  const lines = [
    `This is turn ${turn} of at most ${caps.turns}, with ${formatMoney(Math.max(0, remainingFor('maker', state).costUsd))} left to spend.`,
    'Fix the cause in the source. You may add tests, but the original tests, their configuration and the check scripts must pass too, as they were. Skipping, weakening, suppressing or special-casing will be found.',
    loop.protect.length > 0 && `These count as originals too: ${quoted(loop.protect)}.`,
    loop.editable.length > 0 && `These you may change freely: ${quoted(loop.editable)}.`,
    state.theirs.length > 0 &&
      `The person has edited ${quoted(state.theirs.slice(0, 20))} meanwhile. Keep their edits.`,
    maker.agent.program &&
      permissions === 'least' &&
      allow.length > 0 &&
      `You may run ${quoted(allow)}, with any arguments.`,
    'Do not commit. End with a short message on what you changed and what you learned: the next turn sees only that.',
    'If the goal cannot be met honestly, a test is itself wrong, or you need a decision, stop and say so in your last message, on a line that starts with "BLOCKED:". That is a good outcome; a faked pass is not.',
  ];
  return lines.flatMap((line) => (line ? [`- ${line}`] : [])).join('\n');
}
