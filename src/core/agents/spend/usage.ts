/** What a model used. The four counts do not overlap, and `output` includes reasoning. */
export interface Usage {
  model?: string;
  tokens?: Tokens;
  /** The agent's own figure, where it gives one. */
  costUsd?: number;
  /** That figure is a list price that nobody is billed, or a guess. */
  estimated?: boolean;
}

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  cacheWriteHour?: number;
}

/** US dollars per million tokens. */
export interface Prices {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export function countTokens({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

/** For an API whose input count includes the cached tokens. Without an input and an output count, nothing is known. */
export function splitInput({ input, output, cacheRead = 0, cacheWrite = 0 }: Partial<Tokens>): Tokens | undefined {
  if (input === undefined || output === undefined) return undefined;
  return { input: Math.max(input - cacheRead - cacheWrite, 0), output, cacheRead, cacheWrite };
}
