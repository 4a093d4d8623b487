import { printDuration } from '../../config/print.ts';
import type { Loop } from '../../config/schema.ts';
import { DEFAULT_CAPS } from '../../model/caps.ts';
import { plural } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { LONGEST_GOAL } from '../sentences/sentence.ts';
import { describeCondition } from './clauses.ts';

/** The loop as a `/goal` command for Claude Code. There a model reads the conditions and the caps; nothing enforces them. */
export function exportGoal(loop: Loop): string {
  const { turns, timeMs, costUsd } = { ...DEFAULT_CAPS, ...loop.caps };
  const conditions = loop.done.map(describeCondition).join(' AND ');
  const ending = `${conditions}, or stop after ${plural(turns, 'turn')} / ${printDuration(timeMs)} / $${costUsd}`;
  const task = loop.goalFile ? `Do what \`${loop.goalFile}\` says` : loop.goal?.replace(/\s+/g, ' ');
  const sentence = task ? `${task.replace(/(?<![.!?])$/, '.')} Done when ${ending}` : ending;
  if (sentence.length <= LONGEST_GOAL) return `/goal ${sentence}\n`;
  const why = `Claude Code's /goal takes ${LONGEST_GOAL} characters, and this loop needs ${sentence.length}.`;
  throw new Refusal('cannot-export', `${why} Move a long goal to a \`goalFile\`, or long commands to a script.`);
}
