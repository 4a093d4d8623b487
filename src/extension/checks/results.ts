import * as vscode from 'vscode';
import type { ConditionResult } from '../../core/model/check.ts';
import { lastCheck, type RunState } from '../../core/model/state.ts';
import { realPath } from '../../core/store/files.ts';
import type { RunTracker } from '../runs/tracker.ts';

/** The latest result of each condition, from Check Conditions or from a run, by loop file and condition name. */
export class CheckResults implements vscode.Disposable {
  /** By real path, since a run that a shell started knows no link that the workspace was opened through. */
  readonly #byFile = new Map<string, Map<string, ConditionResult>>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #subscriptions: vscode.Disposable;
  readonly onDidChange = this.#changed.event;

  constructor(runs: RunTracker) {
    for (const state of runs.live) this.#recordRun(state);
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      runs.onEvent(({ event, state }) => event.type === 'check.ended' && this.#recordRun(state)),
      // A result says nothing about a condition that has since been rewritten under the same name.
      vscode.workspace.onDidSaveTextDocument(
        ({ uri }) => this.#byFile.delete(realPath(uri.fsPath)) && this.#changed.fire(),
      ),
    );
  }

  get(file: string, condition: string): ConditionResult | undefined {
    return this.#byFile.get(realPath(file))?.get(condition);
  }

  record(file: string, results: readonly ConditionResult[]): void {
    const real = realPath(file);
    const known = this.#byFile.get(real) ?? new Map<string, ConditionResult>();
    for (const result of results) known.set(result.name, result);
    this.#byFile.set(real, known);
    this.#changed.fire();
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  /** A run in a worktree checks other files than the ones in the editor. */
  #recordRun(state: RunState): void {
    const { loopFile, worktree } = state.info;
    if (loopFile && !worktree) this.record(loopFile, lastCheck(state)?.conditions ?? []);
  }
}
