import type { Spend } from '../../model/spend.ts';
import { amountAt, entriesAt, textAt, valueAt } from '../json.ts';
import { followRecords, pathsIn } from '../side-files.ts';
import { createMeter } from '../spend/meter.ts';
import { loadPricer } from '../spend/prices.ts';
import type { Prices, Tokens, Usage } from '../spend/usage.ts';

/** What a conversation has cost so far, sub-agents included. A transcript has no dollars, so this is an estimate. */
export async function transcriptSpend(
  transcript: string,
  prices?: Prices,
  onNotice = (_text: string) => {},
): Promise<Spend> {
  const meter = createMeter({ prices, onNotice, onSpend() {} }, await loadPricer(prices));
  const subagents = pathsIn(transcript.replace(/\.jsonl$/, '/subagents')).filter((path) => path.endsWith('.jsonl'));
  // A message is written once for each of its blocks.
  const usages = new Map<string, Usage>();
  const take = (record: unknown) => {
    const tokens = apiTokens(valueAt(record, 'message.usage'));
    if (tokens) usages.set(textAt(record, 'message.id'), { model: textAt(record, 'message.model'), tokens });
  };
  for (const path of [transcript, ...subagents]) followRecords(path, take)();
  if (usages.size > 0) meter.total([...usages.values()]);
  return meter.spend();
}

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
