import * as vscode from 'vscode';
import { nextRunId } from '../../core/store/ids.ts';
import { readRun } from '../../core/store/journal.ts';
import { runFolder } from '../../core/store/paths.ts';
import { findRoot } from '../../core/workspace/root.ts';
import { showFailure } from '../commands/register.ts';
import type { RunRef } from '../runs/target.ts';
import type { RunTracker } from '../runs/tracker.ts';
import type { RunTerminals } from '../terminal/terminals.ts';
import { commandLine, failureOf } from './command-line.ts';
import { startDetached } from './detached.ts';

/** Starts runs, with the verbs `run`, `verify`, `continue` and `accept`. From then on they are followed by their journals. */
export class Launcher {
  constructor(
    private readonly runs: RunTracker,
    private readonly terminals: RunTerminals,
  ) {}

  /** Starts a run and shows it in a terminal. */
  async launch(args: string[], folder: string): Promise<RunRef> {
    const progress = { location: vscode.ProgressLocation.Window, title: 'Starting the loop' };
    const run = await vscode.window.withProgress(progress, () => this.start(args, folder));
    this.terminals.show(run, 'started');
    return run;
  }

  /** Saves the open files and resolves once the run is in its journal. A refusal to start is thrown. */
  async start(args: string[], folder: string): Promise<RunRef> {
    const { root } = findRoot(folder);
    const run = { root, runId: nextRunId(root) };
    const invocation = commandLine([...args, '--run-id', run.runId, '--json'], folder);
    await vscode.workspace.saveAll(false);

    return new Promise((resolve, reject) => {
      let fail = reject;
      const started = this.runs.onEvent(({ state }) => {
        if (state.info.runId !== run.runId) return;
        fail = showFailure;
        resolve(run);
      });
      const giveUp = this.runs.expect(run);
      startDetached(invocation)
        .then((exit) => {
          // A runner that was killed is not a failure to start: its run ends as interrupted.
          const state = readRun(runFolder(run.root, run.runId));
          if (!state || (!state.ending && exit.exitCode !== null)) throw failureOf(exit);
          resolve(run);
        })
        .catch((error) => {
          giveUp();
          fail(error);
        })
        .finally(() => started.dispose());
    });
  }
}
