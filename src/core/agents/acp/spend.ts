import type { PromptResponse, SessionUpdate } from '@agentclientprotocol/sdk';
import type { Reporter } from '../conversation.ts';
import { amountAt, valueAt } from '../json.ts';
import { splitInput, type Tokens } from '../spend/usage.ts';
import type { KnownAgent } from './known.ts';

interface SessionSpend {
  model?: string;
  updated(update: SessionUpdate): void;
  ended(response: PromptResponse): void;
}

/** Takes the best that an agent gives: its dollars, or else each response's tokens, or else the turn's. */
export function followSpend({ countsThoughtsApart }: KnownAgent, report: Reporter): SessionSpend {
  let responses = 0;
  let [hasDollars, isLive] = [false, false];

  // Agents differ on whether `inputTokens` includes the cached ones, and agree on the total.
  const tokensIn = (usage: unknown): Tokens | undefined => {
    const count = (name: string) => amountAt(usage, `${name}Tokens`);
    const [total, output] = [count('total'), count('output')];
    if (total === undefined || output === undefined) return undefined;
    return splitInput({
      input: total - output,
      output: output + ((countsThoughtsApart && count('thought')) || 0),
      cacheRead: count('cachedRead'),
      cacheWrite: count('cachedWrite'),
    });
  };

  const spend: SessionSpend = {
    updated(update) {
      // Zero is what an agent states for a model that it has no price for.
      if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD' && update.cost.amount > 0) {
        hasDollars = true;
        report.total([{ costUsd: update.cost.amount }]);
      }
      const tokens = tokensIn(valueAt(update, '_meta.usage'));
      if (tokens) isLive = true;
      if (tokens && !hasDollars) report.response(String(responses++), { model: spend.model, tokens });
    },
    ended(response) {
      const tokens = tokensIn(valueAt(response, 'usage'));
      if (tokens && !hasDollars && !isLive) report.response(String(responses++), { model: spend.model, tokens });
    },
  };
  return spend;
}
