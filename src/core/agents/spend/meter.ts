import { type Spend, totalSpend, UNKNOWN_SPEND } from '../../model/spend.ts';
import type { AgentRequest, Limits } from '../agent.ts';
import { type Pricer, unknownPriceNotice } from './prices.ts';
import { countTokens, type Usage } from './usage.ts';

const ROUNDING = 1e-9;

export interface Meter {
  response(id: string, usage: Usage): void;
  total(usages: Usage[]): void;
  spend(): Spend;
  /** The limit that has been reached. */
  reached(limits: Limits): 'cost' | 'tokens' | undefined;
  /** The limit that one more response would break, were it as dear as the dearest so far. */
  atRisk(limits: Limits): 'cost' | 'tokens' | undefined;
}

/** Adds up one invocation's usage. Without a pricer, only what the agent prices itself has a cost. */
export function createMeter(
  { prices, onSpend, onNotice }: Pick<AgentRequest, 'prices' | 'onSpend' | 'onNotice'>,
  pricer?: Pricer,
): Meter {
  const parts = new Map<string, Spend>();
  const dearest = { costUsd: 0, tokens: 0 };
  let spend = UNKNOWN_SPEND;

  const price = ({ model, tokens, costUsd, estimated }: Usage): Spend => {
    const count = tokens ? countTokens(tokens) : null;
    // Tokens that an agent prices at $0 are tokens that it has no price for.
    if (!tokens || !pricer || (!prices && (costUsd || count === 0))) {
      return {
        costUsd: costUsd ?? (count === 0 ? 0 : null),
        costBasis: estimated ? 'estimated' : 'reported',
        tokens: count,
      };
    }
    const priced = pricer(model, tokens);
    if (!priced.known) onNotice(unknownPriceNotice(model));
    return { costUsd: priced.costUsd, costBasis: 'estimated', tokens: count };
  };

  const update = () => {
    const before = spend;
    spend = totalSpend([...parts.values()]);
    dearest.costUsd = Math.max(dearest.costUsd, (spend.costUsd ?? 0) - (before.costUsd ?? 0));
    dearest.tokens = Math.max(dearest.tokens, (spend.tokens ?? 0) - (before.tokens ?? 0));
    if (spend.costUsd !== before.costUsd || spend.tokens !== before.tokens) onSpend(spend);
  };

  const reached = (limits: Limits) => {
    if (spend.costUsd !== null && spend.costUsd >= limits.costUsd) return 'cost';
    return (spend.tokens ?? 0) >= (limits.tokens ?? Infinity) ? 'tokens' : undefined;
  };

  return {
    response(id, usage) {
      parts.set(id, price(usage));
      update();
    },
    total(usages) {
      parts.clear();
      parts.set('', totalSpend(usages.map(price)));
      update();
    },
    spend: () => spend,
    reached,
    atRisk(limits) {
      if ((spend.costUsd ?? 0) + dearest.costUsd > limits.costUsd + ROUNDING) return 'cost';
      return (spend.tokens ?? 0) + dearest.tokens > (limits.tokens ?? Infinity) ? 'tokens' : reached(limits);
    },
  };
}
