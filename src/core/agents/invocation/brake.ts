import type { Cut } from '../../model/check.ts';
import { awakeClock } from '../../process/awake-clock.ts';
import type { Limits } from '../agent.ts';
import type { Meter } from '../spend/meter.ts';

/** A response that is paid for may finish its edits, or deliver its answer, for this long. */
const PAID_WORK_MS = 1000;
/** How often `now` is asked. */
export const TICK_MS = 50;
/** Reports closer together than this were printed at once, and set no pace. */
const ONE_BURST_MS = 20;
/** A test suite can print nothing for minutes, and then it is not the agent that hangs. */
const RUNNING_TOOL_MS = 10 * 60_000;

/** Knows when an invocation must be cut short, and why. */
export interface Brake {
  heard(): void;
  /** An agent that shows neither responses nor tools has reported a higher total. */
  charged(): void;
  toolStarted(id: string): void;
  toolRunning(id: string): void;
  toolEnded(id: string): void;
  /** Asked just before the model is: the cheapest moment to stop. */
  beforeResponse(): Cut | undefined;
  /** Asked several times a second. */
  now(): Cut | undefined;
}

/** By `clock`, neither a change of the system's time, a sleeping laptop nor a suspended runner ends a turn. */
export function createBrake(limits: Limits, meter: Meter, clock = awakeClock()): Brake {
  const startedAt = clock();
  const running = new Set<string>();
  let heardAt = startedAt;
  let steps = 0;
  let overSince: number | undefined;
  let chargedAt = -Infinity;
  let paceMs = Infinity;
  let lastGapMs = Infinity;

  const overspent = () => {
    // One that charges at a pace is stopped halfway to the charge that would break the limit.
    const limit = running.size > 0 || paceMs < Infinity ? meter.atRisk(limits) : meter.reached(limits);
    overSince = limit && (overSince ?? clock());
    return overSince !== undefined && clock() - overSince >= Math.min(PAID_WORK_MS, paceMs / 2 - TICK_MS)
      ? limit
      : undefined;
  };

  return {
    heard() {
      heardAt = clock();
    },
    charged() {
      const gapMs = clock() - chargedAt;
      // The shorter of the last two gaps, since the agent may have been suspended during one.
      if (gapMs >= ONE_BURST_MS) [paceMs, lastGapMs] = [Math.min(gapMs, lastGapMs), gapMs];
      chargedAt = clock();
    },
    toolStarted(id) {
      running.add(id);
      steps++;
    },
    toolRunning(id) {
      running.add(id);
    },
    toolEnded(id) {
      running.delete(id);
    },
    beforeResponse: () => meter.atRisk(limits) ?? (steps >= (limits.steps ?? Infinity) ? 'steps' : undefined),
    now() {
      if (steps > (limits.steps ?? Infinity)) return 'steps';
      if (clock() - startedAt >= (limits.timeMs ?? Infinity)) return 'turn-time';
      if (clock() - heardAt >= limits.silenceMs + (running.size > 0 ? RUNNING_TOOL_MS : 0)) return 'silence';
      return overspent();
    },
  };
}
