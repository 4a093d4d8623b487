import { appendFileSync } from 'node:fs';
import type { Activity, RunEvent } from '../core/model/events.ts';
import { exitCodeFor } from '../core/model/outcome.ts';
import type { RunState } from '../core/model/state.ts';
import { cancelSignal } from './cancel-signal.ts';
import { warn } from './output.ts';
import { self } from './place.ts';
import { jsonView, type RunView, textView } from './run-view.ts';

export interface LiveOptions {
  json?: boolean;
  interactive?: boolean;
  runId?: string;
}

/** What every driver that starts a run takes from its front end. */
export interface Wiring {
  self: string[];
  runId?: string;
  interactive?: boolean;
  signal: AbortSignal;
  onEvent(event: RunEvent, state: RunState): void;
  onActivity(activity: Activity): void;
}

/** Shows the run that `start` starts, cancels it on a signal, and gives the exit code for how it ended. */
export async function showRun(options: LiveOptions, start: (wiring: Wiring) => Promise<RunState>): Promise<number> {
  const { json, interactive, runId } = options;
  const view: RunView = json ? jsonView() : textView({ holdBack: interactive });
  const state = await start({ self, runId, interactive, signal: cancelSignal(), ...view });
  if (!state.ending) throw new Error(`Run ${state.info.runId} returned without an ending.`);
  await appendStepSummary(state);
  return exitCodeFor(state.ending);
}

/** The verdict stands whether or not the summary can be written. */
async function appendStepSummary({ info }: RunState): Promise<void> {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  if (!GITHUB_ACTIONS || !GITHUB_STEP_SUMMARY) return;
  try {
    const { reportMarkdown } = await import('../core/drivers/report.ts');
    appendFileSync(GITHUB_STEP_SUMMARY, `${await reportMarkdown(info.root, info.runId)}\n`);
  } catch (error) {
    warn(`The step summary was not written: ${(error as Error).message}`);
  }
}
