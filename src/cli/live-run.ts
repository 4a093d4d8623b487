import { appendFileSync, existsSync } from 'node:fs';
import type { Listeners } from '../core/engine/recorder.ts';
import type { Wiring } from '../core/engine/start/options.ts';
import { reportMarkdown } from '../core/features/report/export.ts';
import { exitCodeFor } from '../core/model/exit-codes.ts';
import { Refusal } from '../core/model/refusal.ts';
import type { RunState } from '../core/model/state.ts';
import { createRenderer } from '../core/present/terminal.ts';
import { journalFile, runFolder } from '../core/store/paths.ts';
import { cancelSignal } from './cancel-signal.ts';
import { flush, isReaderBehind, print, printInBackground, printJson, screen, warn } from './output.ts';
import { root, self } from './place.ts';

export interface LiveOptions extends Pick<Wiring, 'runId' | 'interactive'> {
  json?: boolean;
}

type RunView = Required<Listeners>;

const PUBLIC_EVENTS = new Set(['run.started', 'turn.started', 'check.ended', 'turn.ended', 'run.ended']);

/** Shows the run that `start` starts, cancels it on a signal, and gives the exit code for how it ended. */
export async function showRun(options: LiveOptions, start: (wiring: Wiring) => Promise<RunState>): Promise<number> {
  const { json, interactive, runId } = options;
  if (runId && existsSync(journalFile(runFolder(root, runId)))) {
    throw new Refusal('usage', `There is already a run with the id ${runId}.`);
  }
  // Claude Code's own screen must follow what was printed before it.
  if (!interactive) printInBackground();
  const view = json ? jsonView() : textView();
  const state = await start({ self, runId, interactive, signal: cancelSignal(), ...view });
  if (!state.ending) throw new Error(`Run ${state.info.runId} returned without an ending.`);
  await appendStepSummary(state);
  // The exit code is the verdict, even if it could not be shown.
  await flush();
  return exitCodeFor(state.ending);
}

/** The verdict stands whether or not the summary can be written. */
async function appendStepSummary({ info }: RunState): Promise<void> {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  if (!GITHUB_ACTIONS || !GITHUB_STEP_SUMMARY) return;
  try {
    appendFileSync(GITHUB_STEP_SUMMARY, `${await reportMarkdown(info.root, info.runId)}\n`);
  } catch (error) {
    warn(`The step summary was not written: ${(error as Error).message}`);
  }
}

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
