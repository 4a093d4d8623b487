import type { Verdict } from './events.ts';

export const EXIT_CODES = { done: 0, stopped: 1, refused: 2, blocked: 3, fault: 70, cancelled: 130 };

export function exitCodeFor({ outcome, reason }: Verdict): number {
  if (reason === 'cancelled') return EXIT_CODES.cancelled;
  return reason === 'internal-error' ? EXIT_CODES.fault : EXIT_CODES[outcome];
}
