export type Metric = 'lines' | 'statements' | 'branches' | 'functions';

export interface Coverage {
  percent: number;
  covered?: number;
  total?: number;
  /** What was counted, for a tool that has no count of lines. */
  counted?: Metric;
  /** How many totals were printed, if they differ. */
  lowestOf?: number;
}

export type Reading = Coverage | { problem: string };

/** Nothing out of nothing is not 100%: it is what a report says when it measured the wrong files. */
export function measure(covered: number, total: number, metric: Metric): Reading {
  if (total === 0) return unmeasured(metric);
  if (!(covered >= 0 && covered <= total && Number.isFinite(total))) {
    return { problem: `it is malformed: it has ${covered} of ${total} ${metric} covered` };
  }
  return { percent: (100 * covered) / total, covered, total };
}

export function unmeasured(metric: Metric): Reading {
  return { problem: `it measures no ${metric}` };
}

/** For formats that list a thing once for each test program that loaded it: it is covered if any of them ran it. */
export function hitCounter() {
  const things = new Map<string, boolean>();
  return {
    add: (key: string, isHit: boolean) => void things.set(key, isHit || things.get(key) === true),
    measure: (metric: Metric) => measure([...things.values()].filter(Boolean).length, things.size, metric),
  };
}

/** Most tools count one of the two, and call it either. */
export function isLineLike(metric: Metric): boolean {
  return metric === 'lines' || metric === 'statements';
}
