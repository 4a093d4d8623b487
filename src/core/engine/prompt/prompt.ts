import { lastCheck } from '../../model/state.ts';
import type { ConfiguredAgent } from '../agents.ts';
import type { Run, Task } from '../run.ts';
import { describeCondition } from './conditions.ts';
import { describeFailures } from './failures.ts';
import { describeEarlierRun, describeTurns } from './past.ts';
import { describeRules } from './rules.ts';

/** All that a maker with a fresh context needs for one turn. */
export function writePrompt(run: Run, maker: ConfiguredAgent, task?: Task): string {
  const { state } = run.record;
  const { loop } = run;
  const previous = state.turns.at(-2);
  // A parked item's edits are gone, and its failures with them.
  const isStale = state.items.some(({ id, status }) => id === previous?.item && status === 'parked');
  const check = isStale ? null : lastCheck(state);
  const conditions = task?.conditions ?? loop.done;

  const sections: [string, string | undefined][] = [
    ['Goal', state.info.goal],
    ['This turn: one item of the checklist', task?.description],
    ['From the person who started this', state.notes.map(({ text }) => `- ${text}`).join('\n')],
    ['Done when', `${conditions.map((each) => `- ${describeCondition(each)}`).join('\n')}\n\n${CHECKED_OUTSIDE}`],
    ['What fails now', check ? describeFailures(check, run.runFolder) : undefined],
    ['An earlier run', run.earlier && describeEarlierRun(run.earlier.state, run.earlier.replan)],
    ['Earlier turns', describeTurns(state, state.turns.slice(0, -1))],
    ['Rules', describeRules(run, maker)],
  ];
  return sections.flatMap(([title, body]) => (body ? [`# ${title}\n\n${body.trim()}\n`] : [])).join('\n');
}

const CHECKED_OUTSIDE = 'Donewhen checks this itself after your turn. Nothing that you say or tick counts as proof.';
