import type { Check } from './check.ts';
import { type AttemptState, lastSnapshot, type RunState, type Turn } from './state.ts';

/** The snapshots either side of the maker's work in one turn, or of the whole run so far. */
export function spanOf(state: RunState, turnNumber?: number): Span | null {
  if (turnNumber === undefined) return span(state.job?.start ?? state.start, lastSnapshot(state));
  const turn = state.turns.find(({ number }) => number === turnNumber);
  // A turn that was interrupted has no snapshot of its own, so the ending's stands in.
  return span(turn?.maker?.from ?? turn?.before, turn && (turn.maker?.snapshot ?? snapshotAtEnd(state, turn)));
}

/** The work of an attempt that the run did not go on with. */
export function setAsideSpan({ chosen }: RunState, attempt: AttemptState | undefined): Span | null {
  const { number, from, ending } = attempt ?? {};
  const isSetAside = number !== chosen && ending?.reason !== 'finished' && ending?.changes?.count;
  return isSetAside ? span(from, ending.snapshot) : null;
}

/** The files that a turn's attempt left in the end. */
export function snapshotAtEnd({ attempts, chosen, ending }: RunState, { attempt }: Turn): string | undefined {
  return attempt === chosen ? ending?.snapshot : attempts?.find(({ number }) => number === attempt)?.ending?.snapshot;
}

/** The originals against the maker's versions of them. Two conditions may have found the same change. */
export function testChangeSpans(check: Check | null | undefined): Span[] {
  const spans = check?.findings.flatMap(({ versions }) => span(versions?.originals, versions?.makers) ?? []) ?? [];
  return [...new Map(spans.map((one) => [one.from + one.to, one])).values()];
}

/** The files that an earlier, unfinished run left, against what they were before it. */
export function inheritedSpan({ origin, start, inherited, checkpoint, job }: RunState): Span | null {
  // Once there is a checkpoint the origin has moved on, and no longer says what the files were.
  return inherited.length > 0 && checkpoint === undefined && !job ? span(origin, start) : null;
}

function span(from: string | null | undefined, to: string | null | undefined): Span | null {
  return from && to ? { from, to } : null;
}

/** Two snapshots to compare. */
export interface Span {
  from: string;
  to: string;
}
