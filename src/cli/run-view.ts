import type { Listeners } from '../core/engine/recorder.ts';
import { createRenderer } from '../core/present/terminal.ts';
import { isReaderBehind, print, printJson, screen } from './output.ts';

type RunView = Required<Listeners>;

const PUBLIC_EVENTS = new Set(['run.started', 'turn.started', 'check.ended', 'turn.ended', 'run.ended']);

export function textView(): RunView {
  const renderer = createRenderer({ ...screen, surface: 'shell' });
  return {
    onEvent: (event, state) => print(renderer.event(event, state)),
    onActivity(activity) {
      if (!isReaderBehind()) print(renderer.activity(activity));
    },
  };
}

/** The events that scripts may depend on, numbered without the gaps that the journal's other events would leave. */
export function jsonView(): RunView {
  let seq = 0;
  return {
    onEvent({ type, ...event }) {
      if (PUBLIC_EVENTS.has(type)) printJson({ type, ...event, seq: ++seq });
    },
    onActivity() {},
  };
}
