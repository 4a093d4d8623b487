import { blockingFinding } from '../model/check.ts';
import type { Takeover } from '../model/events.ts';
import type { RunState, Turn } from '../model/state.ts';
import { lastCheck } from '../model/state.ts';
import { mergeIntoFiles } from './attempt/merge.ts';
import type { Decision } from './decide.ts';
import { decide } from './decide.ts';
import type { Attempt } from './run.ts';

/** How many turns without progress an agent has, when another stands behind it. */
const TURNS_TO_TAKEOVER = 2;

const CAUSES: Partial<Record<Decision['reason'], Takeover['why']>> = {
  stalled: 'stuck',
  quota: 'quota',
  'agent-error': 'broken',
};

/** `decide`, for the maker now at work: the faults of those before it are no longer a reason to stop. */
export function decideForMaker({ run: { record, control } }: Attempt): Decision | null {
  const turns = record.state.turns
    .filter(({ unused }) => !unused)
    .map((turn) =>
      turn.takeover && turn.maker ? { ...turn, maker: { ...turn.maker, fault: undefined, denied: [] } } : turn,
    );
  return decide({ ...record.state, turns }, control.pressure());
}

/** Gives the work to the next agent if this one is stuck, out of quota or broken. Says whether it did. */
export async function takeOver(attempt: Attempt, decision: Decision | null): Promise<boolean> {
  const { record } = attempt.run;
  const { state } = record;
  const [next, ...later] = attempt.agents.later ?? [];
  const last = state.turns.at(-1);
  const isStuck = state.stall >= TURNS_TO_TAKEOVER;
  const why = decision ? CAUSES[decision.reason] : isStuck ? 'stuck' : undefined;
  // Where the checker is at fault, another maker would not help.
  if (!next || !last || !why || blockingFinding(lastCheck(state), 'no-verdict') || !hasRoom(attempt)) return false;

  // In the person's folder a change may be theirs, so nothing is undone there.
  const fruitless = state.copy ? sinceBest(state) : [];
  for (const { before, maker } of fruitless)
    await mergeIntoFiles(attempt, await attempt.files.snapshots.compare(maker?.snapshot ?? before, before), 'ours');
  attempt.agents = { ...next, later };
  const labels = { maker: next.maker.label, checker: next.checker?.label ?? null };
  record.append({
    type: 'maker.changed',
    turn: last.number,
    why,
    ...labels,
    undone: fruitless.map(({ number }) => number),
  });
  return true;
}

/** Whether the caps leave a turn for a maker that starts afresh. */
function hasRoom({ run: { record, control } }: Attempt): boolean {
  const checked = record.state.turns.filter(({ outcome }) => outcome);
  const turns = checked.map(({ maker, check, outcome, ...turn }) => turn);
  return !decide({ ...record.state, turns, firstCheck: null, stall: 0 }, control.pressure());
}

/** The turns since the last that got anywhere, latest first. */
function sinceBest({ turns, stall }: RunState): Turn[] {
  const latest = turns
    .filter(({ outcome }) => outcome)
    .toReversed()
    .slice(0, stall);
  const best = latest.findIndex(({ outcome }) => outcome?.progress !== 'none');
  return best < 0 ? latest : latest.slice(0, best);
}
