import { createRenderer } from '../core/render/terminal.ts';
import type { Listeners } from '../core/run/recorder.ts';
import { isReaderBehind, print, printJson, screen } from './output.ts';

type RunView = Required<Listeners>;

const PUBLIC_EVENTS = new Set(['run.started', 'turn.started', 'check.ended', 'turn.ended', 'run.ended']);

/** With `holdBack`, the turns are printed only at the end, because until then the agent has the terminal. */
export function textView({ holdBack = false } = {}): RunView {
  const renderer = createRenderer({ ...screen, surface: 'shell' });
  let unprinted = '';
  return {
    onEvent(event, state) {
      unprinted += renderer.event(event, state);
      if (holdBack && state.turns.length > 0 && !state.ending) return;
      print(unprinted);
      unprinted = '';
    },
    onActivity(activity) {
      if (!holdBack && !isReaderBehind()) print(renderer.activity(activity));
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
