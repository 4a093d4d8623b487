/** Tools that start closer together than this were asked for by one response. */
const ONE_RESPONSE_MS = 1000;
/** Usage can lag behind a response, and one response can run a few slow tools in a row. */
const MOST_UNMETERED = 3;

/** Counts the responses that an agent has had since it last gave any usage, as far as its tool calls show them. */
export interface Unmetered {
  /** Gives how many responses must now be estimated. That is none, until their usage is clearly not coming. */
  toolStarted(): number;
  metered(): void;
  count(): number;
}

export function countUnmetered(clock = () => performance.now()): Unmetered {
  let count = 0;
  let countedAt = -Infinity;
  return {
    toolStarted() {
      if (clock() - countedAt >= ONE_RESPONSE_MS) {
        count++;
        countedAt = clock();
      }
      return count > MOST_UNMETERED ? count : 0;
    },
    metered() {
      count = 0;
    },
    count: () => count,
  };
}
