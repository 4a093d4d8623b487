/** The limits in force for one run. None of them can be switched off; `null` means the others bound it. */
export interface Caps {
  turns: number;
  costUsd: number;
  timeMs: number;
  /** Turns in a row without progress. */
  stall: number;
  tokens: number | null;
  /** Tool calls inside one turn. */
  steps: number | null;
  turnTimeMs: number | null;
  /** How long an agent may print nothing before its turn is ended. */
  silenceMs: number;
  /** Vetoes before a person is asked. */
  reviews: number;
  /** Failed turns on one checklist item before it is parked. */
  retries: number;
  /** The longest wait for a quota to reset. */
  waitMs: number;
  /** The longest wait for the checks of a pull request, each time. */
  ciMs: number;
}

const MINUTE = 60_000;

export const DEFAULT_CAPS: Caps = {
  turns: 4,
  costUsd: 5,
  timeMs: 30 * MINUTE,
  stall: 3,
  tokens: null,
  steps: null,
  turnTimeMs: null,
  silenceMs: 10 * MINUTE,
  reviews: 3,
  retries: 3,
  waitMs: 15 * MINUTE,
  ciMs: 60 * MINUTE,
};
