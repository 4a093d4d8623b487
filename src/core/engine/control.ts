import type { Caps } from '../model/caps.ts';
import { type Message, watchInbox } from '../store/inbox.ts';
import { startClock, type WorkClock } from './clock.ts';
import type { Pressure } from './decide.ts';

/** Everything that can stop or hold a run from outside: a person, through the inbox or a signal, and the time cap. */
export interface Control extends Pick<WorkClock, 'workMs'> {
  cancelled: AbortSignal;
  cancel(): void;
  /** Aborts on a cancel, or `graceMs` after the time cap. */
  stopsAfter(graceMs: number): AbortSignal;
  pressure(): Pressure;
  /** Runs a wait of at most `mostMs`, which counts as no work. */
  idle<T>(mostMs: number, wait: () => Promise<T>): Promise<T>;
  pauseAsked: boolean;

  /** Starts reading the inbox. Cancel and pause are dealt with here; `onMessage` sees every message. */
  listen(onMessage: (message: Message) => void): void;
  close(): void;
}

export interface ControlOptions {
  runFolder: string;
  caps: Caps;
  signal: AbortSignal;
  /** Tells the reaper how much longer the run may rightly last. */
  allow(ms: number): void;
}

export function takeControl({ runFolder, caps, signal, allow }: ControlOptions): Control {
  const [cancel, closed] = [new AbortController(), new AbortController()];
  const clock = startClock(closed.signal);
  const cancelled = AbortSignal.any([signal, cancel.signal]);
  const stops = new Map<number, AbortSignal>();
  const allowMore = (ms: number) => allow(Math.max(0, caps.timeMs - clock.workMs()) + ms);
  allowMore(0);

  const control: Control = {
    cancelled,
    cancel: () => cancel.abort(),
    workMs: clock.workMs,
    stopsAfter(graceMs) {
      const stop = stops.get(graceMs) ?? AbortSignal.any([cancelled, clock.deadline(caps.timeMs + graceMs)]);
      stops.set(graceMs, stop);
      return stop;
    },
    pressure: () => ({ cancelled: cancelled.aborted, outOfTime: clock.workMs() >= caps.timeMs }),
    idle(mostMs, wait) {
      allowMore(mostMs);
      return clock.standStill(wait).finally(() => allowMore(0));
    },
    pauseAsked: false,

    listen(onMessage) {
      const receive = (message: Message) => {
        if (message.type === 'cancel') cancel.abort();
        if (message.type === 'pause' || message.type === 'resume') control.pauseAsked = message.type === 'pause';
        onMessage(message);
      };
      watchInbox(runFolder, receive, closed.signal);
    },
    close: () => closed.abort(),
  };
  return control;
}
