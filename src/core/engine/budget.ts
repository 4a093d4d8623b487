import type { Limits } from '../agents/agent.ts';
import type { Role } from '../model/events.ts';
import type { RunState } from '../model/state.ts';

/** Of the cost and token caps. A pass that there is no money left to review would be wasted. */
const CHECKERS_SHARE = 0.1;

/** What the next invocation may spend: the rest of the one budget, less, for a maker, the checker's share. */
export function remainingFor(role: Role, { info, spend }: RunState): Pick<Limits, 'costUsd' | 'tokens'> {
  const share = role === 'maker' && info.checker ? 1 - CHECKERS_SHARE : 1;
  const { costUsd, tokens } = info.caps;
  return {
    costUsd: Number((costUsd * share - (spend.costUsd ?? 0)).toFixed(6)),
    tokens: tokens === null ? null : Math.ceil(tokens * share) - (spend.tokens ?? 0),
  };
}

/** A maker cannot be stopped before its first charge, so it is not started with less than its last first charge. */
export function canAffordTurn(state: RunState): boolean {
  const { costUsd } = remainingFor('maker', state);
  const last = state.invocations.findLast(({ by, firstUsd }) => by === 'maker' && firstUsd);
  return costUsd > 0 && costUsd >= (last?.firstUsd ?? 0);
}
