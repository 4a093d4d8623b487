import { amountAt, entriesAt, textAt } from '../json.ts';
import type { Tokens, Usage } from '../spend/usage.ts';

/** A `usage` object of the Messages API. */
export function apiTokens(usage: unknown): Tokens | undefined {
  const output = amountAt(usage, 'output_tokens');
  if (output === undefined) return undefined;
  return {
    input: amountAt(usage, 'input_tokens') ?? 0,
    output,
    cacheRead: amountAt(usage, 'cache_read_input_tokens') ?? 0,
    cacheWrite: amountAt(usage, 'cache_creation_input_tokens') ?? 0,
    cacheWriteHour: amountAt(usage, 'cache_creation.ephemeral_1h_input_tokens'),
  };
}

/** Claude Code's own totals by model, less those that a resumed session came with. */
export function usageSince(before: unknown, totals: unknown, subscription: boolean): Usage[] {
  const earlier = new Map(entriesAt({ before }, 'before'));
  return entriesAt({ totals }, 'totals').map(([model, now]) => {
    const added = (field: string) =>
      Math.max((amountAt(now, field) ?? 0) - (amountAt(earlier.get(model), field) ?? 0), 0);
    const tokens = {
      input: added('inputTokens'),
      output: added('outputTokens'),
      cacheRead: added('cacheReadInputTokens'),
      cacheWrite: added('cacheCreationInputTokens'),
    };
    // It prices a model that it does not know as if it were its default one.
    const estimated = subscription || textAt(now, 'costBasis') === 'unknown';
    return { model, tokens, costUsd: added('costUSD'), estimated };
  });
}
