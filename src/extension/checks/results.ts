import * as vscode from 'vscode';
import type { Condition } from '../../core/config/schema.ts';
import { frozenLoop } from '../../core/engine/frozen-loop.ts';
import type { ConditionResult } from '../../core/model/check.ts';
import type { RunState } from '../../core/model/state.ts';
import { lastCheck } from '../../core/model/state.ts';
import { realPath } from '../../core/store/files.ts';
import { runFolder } from '../../core/store/paths.ts';
import type { RunTracker } from '../runs/tracker.ts';

const KEPT = 'conditionResults';
const MOST_KEPT = 200;

/**
 * The latest result of each condition, from Check Conditions or from a run. A result belongs to its folder and to the
 * condition's content, so it lasts through a reload and is gone once the condition is changed.
 */
export class CheckResults implements vscode.Disposable {
  readonly #results: Map<string, ConditionResult>;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #subscriptions: vscode.Disposable;
  readonly onDidChange = this.#changed.event;

  constructor(
    runs: RunTracker,
    private readonly memory: vscode.Memento,
  ) {
    this.#results = new Map(memory.get<[string, ConditionResult][]>(KEPT, []));
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      runs.onEvent(({ event, state }) => event.type === 'check.ended' && this.#recordRun(state)),
    );
    // The tracker has already read what the live runs did before this window opened.
    for (const state of runs.live) this.#recordRun(state);
  }

  get(folder: string, condition: Condition): ConditionResult | undefined {
    return this.#results.get(keyFor(folder, condition));
  }

  record(folder: string, conditions: readonly Condition[], results: readonly ConditionResult[]): void {
    for (const result of results) {
      const condition = conditions.find(({ name }) => name === result.name);
      if (!condition) continue;
      // Deleted first, so that the newest are at the end.
      this.#results.delete(keyFor(folder, condition));
      this.#results.set(keyFor(folder, condition), result);
    }
    void this.memory.update(KEPT, [...this.#results].slice(-MOST_KEPT));
    this.#changed.fire();
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  /** A run in a worktree checks other files than the ones in the editor. */
  #recordRun(state: RunState): void {
    const { root, runId, folder, worktree } = state.info;
    const loop = worktree ? null : frozenLoop(runFolder(root, runId));
    if (loop) this.record(folder, loop.done, lastCheck(state)?.conditions ?? []);
  }
}

/** By real path, since a run that a shell started knows no link that the workspace was opened through. */
function keyFor(folder: string, condition: Condition): string {
  return JSON.stringify([realPath(folder), condition]);
}
