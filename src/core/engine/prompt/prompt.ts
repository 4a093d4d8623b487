import type { Condition } from '../../config/schema.ts';
import { isUnmet } from '../../model/check.ts';
import { formatDuration } from '../../model/format.ts';
import { lastCheck, type RunState } from '../../model/state.ts';
import type { Observer } from '../../proof/observations.ts';
import type { ConfiguredAgent } from '../agents.ts';
import { lastMsOf } from '../check/slow.ts';
import { canSeeGoal } from '../goal.ts';
import type { Run, Task } from '../run.ts';
import { describeCondition } from './conditions.ts';
import { describeFailures, describeOldFailures } from './failures.ts';
import { describeEarlierRun, describeTurns } from './past.ts';
import { describeRules } from './rules.ts';

const LONG_WAIT_MS = 30_000;

/** All that a maker with a fresh context needs for one turn. */
export function writePrompt(run: Run, maker: ConfiguredAgent, task?: Task): string {
  const { state } = run.record;
  const { loop } = run;
  const previous = state.turns.at(-2);
  // A parked item's edits are gone, and its failures with them.
  const isStale = state.items.some(({ id, status }) => id === previous?.item && status === 'parked');
  const check = isStale ? null : lastCheck(state);
  const conditions = task?.conditions ?? loop.done;
  const demands = [...conditions.map(describeCondition), ...(task ? [] : describeGoal(state, conditions))];

  const sections: [string, string | undefined][] = [
    ['Goal', state.info.goal],
    ['This turn: one item of the checklist', task?.description],
    ['From the person who started this', state.notes.map(describeNote).join('\n')],
    [
      'Done when',
      `${demands.map((each) => `- ${each}`).join('\n')}\n\n${[CHECKED_OUTSIDE, ...describeWaits(run.observations, conditions)].join(' ')}`,
    ],
    ['What fails now', check ? describeFailures(check, run.runFolder) : undefined],
    ['What fails and is not held against you', check ? describeOldFailures(check) : undefined],
    ['An earlier run', run.earlier && describeEarlierRun(run.earlier.state, run.earlier.replan)],
    ['Earlier turns', describeTurns(state, state.turns.slice(0, -1))],
    ['Rules', describeRules(run, maker)],
  ];
  return sections.flatMap(([title, body]) => (body ? [`# ${title}\n\n${body.trim()}\n`] : [])).join('\n');
}

function describeNote({ text, question }: RunState['notes'][number]): string {
  return question ? `- Asked: ${question}\n  Their answer: ${text}` : `- ${text}`;
}

/** How the goal itself is confirmed. */
function describeGoal({ info, firstCheck }: RunState, conditions: Condition[]): string[] {
  if (!info.goalKind) return [];
  if (info.checker) {
    return [
      'a separate reviewer finds every part of the goal met, and a test for each change in behaviour. A refactor, a document or an upgrade needs no new test',
    ];
  }
  const telling = new Set(conditions.filter(canSeeGoal).map(({ name }) => name));
  const seesGoal = firstCheck?.conditions.some((each) => isUnmet(each) && telling.has(each.name));
  if (info.goalKind !== 'typed' || seesGoal) return [];
  return [
    'a new test of yours fails on the source as it was before your work. If the goal changes no behaviour, invent none: say so, and a person will decide',
  ];
}

/** A maker that does not know of a slow command runs it again and again, on the run's time. */
export function describeWaits(observer: Pick<Observer, 'history'>, conditions: Condition[]): string[] {
  const waits = conditions.flatMap((condition) => {
    const ms = lastMsOf(observer, condition);
    return 'command' in condition && ms >= LONG_WAIT_MS ? `\`${condition.command}\` takes ${formatDuration(ms)}` : [];
  });
  return waits.length > 0 ? [`${[...new Set(waits)].join(' and ')}, so run only the part that you need.`] : [];
}

const CHECKED_OUTSIDE = 'Donewhen checks this itself after your turn. Nothing that you say or tick counts as proof.';
