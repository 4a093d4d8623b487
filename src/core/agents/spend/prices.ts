import { ifPossible } from '../../model/if-possible.ts';
import { countTokens, type Prices, type Tokens } from './usage.ts';

/** Prices some tokens. `known` is false where the cautious rate had to stand in. */
export type Pricer = (model: string | undefined, tokens: Tokens) => { costUsd: number; known: boolean };

/** For a model that nobody has a price for: as dear as the dearest in common use, so that a ceiling errs low. */
const CAUTIOUS_PRICES: Required<Prices> = { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5 };

/** Claude Code's default models are newer than the list. A test holds these rates to Claude Code's own totals. */
const UNLISTED_PRICES = new Map<string | undefined, Prices>([
  ['claude-opus-5-6', { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 }],
  ['claude-sonnet-5-6', { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5 }],
]);

/** The price list is large, so it is loaded only when the loop has no `prices` of its own. */
export async function loadPricer(prices?: Prices): Promise<Pricer> {
  if (prices) return (_model, tokens) => ({ costUsd: costAt(prices, tokens), known: true });
  const { calcPrice } = await import('@pydantic/genai-prices');
  const listPrice = (model: string, { input, output, cacheRead, cacheWrite, cacheWriteHour }: Tokens) => {
    const usage = {
      input_tokens: input + cacheRead + cacheWrite,
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      ...(cacheWriteHour && { cache_write_1h_tokens: cacheWriteHour }),
    };
    // The library throws on counts that it finds inconsistent.
    return ifPossible(() => calcPrice(usage, model.slice(model.lastIndexOf('/') + 1))?.total_price);
  };
  return (model, tokens) => {
    if (countTokens(tokens) === 0) return { costUsd: 0, known: true };
    const listed = model && listPrice(model, tokens);
    if (listed) return { costUsd: listed, known: true };
    const rates = UNLISTED_PRICES.get(model);
    // Anthropic charges twice the input price for a cache entry that lasts an hour.
    const forAnHour = rates ? (tokens.cacheWriteHour ?? 0) * (2 * rates.input - (rates.cacheWrite ?? 0)) : 0;
    return { costUsd: costAt(rates ?? CAUTIOUS_PRICES, tokens) + forAnHour / 1e6, known: rates !== undefined };
  };
}

export function unknownPriceNotice(model: string | undefined): string {
  const { input, output } = CAUTIOUS_PRICES;
  return (
    `No price is known for ${model || 'this model'}, so it is metered at a cautious $${input} in and $${output} out ` +
    'per million tokens. Set `prices` in the loop file to use the real ones.'
  );
}

function costAt({ input, output, cacheRead = input, cacheWrite = input }: Prices, tokens: Tokens): number {
  const cached = tokens.cacheRead * cacheRead + tokens.cacheWrite * cacheWrite;
  return (tokens.input * input + tokens.output * output + cached) / 1e6;
}
