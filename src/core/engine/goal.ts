import type { Condition } from '../config/schema.ts';
import type { GoalInfo } from '../model/events.ts';
import type { RunState } from '../model/state.ts';
import type { StartOptions } from './start/options.ts';

/** How a run's goal bears on its ending, given what the runs that it continues have done about it. */
export function describeGoal({ loop, earlier, note, checkOnly }: Omit<StartOptions, 'runId'>): GoalInfo {
  const before = earlier?.state;
  const isSameGoal = before?.info.goal === loop.goal;
  const wasDone = before?.ending?.outcome === 'done';
  const isOpen = loop.goal && !(isSameGoal && wasDone && !note);
  const goalKind = isOpen ? (loop.typedGoal ? 'typed' : 'written') : undefined;
  const goalSince = before && isSameGoal && !wasDone ? workBegan(before) : undefined;
  // Without a turn, the same files would pass again, and nothing would explain that either.
  const wantsCause = before?.ending?.reason === 'unexplained' && earlier?.replan === true;
  const owesTurn = !checkOnly && (Boolean(note) || wantsCause || (goalKind === 'typed' && !goalSince));
  return { goalKind, goalSince, ...(owesTurn && { owesTurn }) };
}

/** A `signal` is only the maker's word. An `unbroken` asks for nothing new, unless it names a test to mend. */
export function canSeeGoal(condition: Condition): boolean {
  return condition.kind === 'unbroken' ? condition.test !== undefined : condition.kind !== 'signal';
}

function workBegan({ info, origin, inherited, turns, ending }: RunState): string | undefined {
  const hasChanged = turns.some(({ maker }) => !maker || maker.changes.count > 0) || Boolean(info.against);
  const hasWork = inherited.length > 0 || (hasChanged && ending?.changes?.count !== 0);
  return info.goalSince ?? ((hasWork && origin) || undefined);
}
