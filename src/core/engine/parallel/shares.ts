/**
 * Divides what is left of the budget among the agents that may spend at once. A command may report its cost only as it
 * ends, so the sums that several are told they can spend must not add up to more than there is.
 */
export interface BudgetShares {
  /** The share is set aside, less what `spentUsd` says has gone, until it is given back. */
  take(leftUsd: number, spentUsd: () => number): { usd: number; giveBack(): void };
}

export function shareBudget(countSpenders: () => number): BudgetShares {
  const setAside = new Set<() => number>();
  return {
    take(leftUsd, spentUsd) {
      const free = [...setAside].reduce((rest, unspent) => rest - unspent(), leftUsd);
      const usd = Math.max(0, free) / Math.max(1, countSpenders() - setAside.size);
      const unspent = () => Math.max(0, usd - spentUsd());
      setAside.add(unspent);
      return { usd, giveBack: () => void setAside.delete(unspent) };
    },
  };
}
