/** `estimated`: priced by Donewhen, or a subscription's list price. `partial`: some invocations reported nothing. */
export type CostBasis = 'reported' | 'estimated' | 'partial';

export interface Spend {
  /** `null` is unknown, which is never the same as free. */
  costUsd: number | null;
  costBasis: CostBasis;
  tokens: number | null;
}

export const UNKNOWN_SPEND: Spend = { costUsd: null, costBasis: 'partial', tokens: null };

/** The total over invocations. With none at all, nothing was spent. */
export function totalSpend(spends: readonly Spend[]): Spend {
  if (spends.length === 0) return { costUsd: 0, costBasis: 'reported', tokens: 0 };
  const bases = new Set(spends.map((spend) => (spend.costUsd === null ? 'partial' : spend.costBasis)));
  return {
    costUsd: sumKnown(spends.map((spend) => spend.costUsd)),
    costBasis: bases.has('partial') ? 'partial' : bases.has('estimated') ? 'estimated' : 'reported',
    tokens: sumKnown(spends.map((spend) => spend.tokens)),
  };
}

function sumKnown(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  // Rounded so that ten charges of 0.1 reach a ceiling of 1.
  return known.length === 0 ? null : Number(known.reduce((sum, value) => sum + value).toFixed(9));
}
