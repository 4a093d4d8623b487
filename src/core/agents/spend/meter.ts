import { type Spend, totalSpend, UNKNOWN_SPEND } from '../../model/spend.ts';
import type { AgentRequest, Limits } from '../agent.ts';
import { type Pricer, unknownPriceNotice } from './prices.ts';
import { countTokens, type Tokens, type Usage } from './usage.ts';

const ROUNDING = 1e-9;
/** Stands in for a response of unknown size, until there is a real one to go by. It is meant to be on the dear side. */
const LARGE_RESPONSE: Tokens = { input: 5000, cacheRead: 45_000, cacheWrite: 0, output: 2000 };
const UNREADABLE_SPEND = "The agent's spend cannot be read, so it is estimated from the number of its responses.";

export interface Meter {
  response(id: string, usage: Usage): void;
  total(usages: Usage[]): void;
  /** Charges for this many responses that came without usage. Any usage that comes later replaces the charge. */
  estimate(responses: number): void;
  hasUsage(): boolean;
  spend(): Spend;
  /** The limit that has been reached. */
  reached(limits: Limits): 'cost' | 'tokens' | undefined;
  /** The limit that one more response would break, were it as dear as the dearest so far. */
  atRisk(limits: Limits): 'cost' | 'tokens' | undefined;
}

interface MeterOptions extends Pick<AgentRequest, 'model' | 'prices' | 'onSpend' | 'onNotice'> {
  /** The agent has reported more than it had before. */
  onUsage?(): void;
}

/** Adds up one invocation's usage. Without a pricer, only what the agent prices itself has a cost. */
export function createMeter({ model, prices, onSpend, onNotice, onUsage }: MeterOptions, pricer?: Pricer): Meter {
  const parts = new Map<string, Spend>();
  const dearest = { costUsd: 0, tokens: 0 };
  let read = UNKNOWN_SPEND;
  let guess: Spend | undefined;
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

  const publish = () => {
    const before = spend;
    spend = guess ? totalSpend(read.costUsd === null ? [guess] : [read, guess]) : read;
    if (spend.costUsd !== before.costUsd || spend.tokens !== before.tokens) onSpend(spend);
  };

  const update = () => {
    const before = read;
    read = totalSpend([...parts.values()]);
    const costUsd = (read.costUsd ?? 0) - (before.costUsd ?? 0);
    const tokens = (read.tokens ?? 0) - (before.tokens ?? 0);
    dearest.costUsd = Math.max(dearest.costUsd, costUsd);
    dearest.tokens = Math.max(dearest.tokens, tokens);
    if (costUsd > 0 || tokens > 0) {
      guess = undefined;
      onUsage?.();
    }
    publish();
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
    estimate(responses) {
      if (!pricer || responses === 0) return;
      onNotice(UNREADABLE_SPEND);
      const large = { costUsd: pricer(model, LARGE_RESPONSE).costUsd, tokens: countTokens(LARGE_RESPONSE) };
      const each = dearest.costUsd > 0 ? dearest : large;
      guess = { costUsd: responses * each.costUsd, costBasis: 'estimated', tokens: responses * each.tokens };
      publish();
    },
    hasUsage: () => read.costUsd !== null,
    spend: () => spend,
    reached,
    atRisk(limits) {
      if ((spend.costUsd ?? 0) + dearest.costUsd > limits.costUsd + ROUNDING) return 'cost';
      return (spend.tokens ?? 0) + dearest.tokens > (limits.tokens ?? Infinity) ? 'tokens' : reached(limits);
    },
  };
}
