import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { RunEvent } from '../../core/model/events.ts';
import type { RunState } from '../../core/model/state.ts';
import { followRun, watchRuns } from '../../core/store/follow.ts';
import { listRuns, type RunRecord, readRecord } from '../../core/store/history.ts';
import { liveRuns } from '../../core/store/lock/holders.ts';
import { runFolder } from '../../core/store/paths.ts';
import { findRoot } from '../../core/workspace/root.ts';
import { showFailure } from '../commands/register.ts';
import { workspaceFolders } from '../workspace/folders.ts';
import type { RunRef } from './target.ts';

/** How far back pickers and last outcomes look. History pages through all of it. */
const RECENT = 100;
/** More than can start and end between two looks. */
const NEWEST = 10;
const VISITED = 'visitedRoots';

/** The runs of this window's repositories, whichever process started them. Every view is drawn from here. */
export class RunTracker implements vscode.Disposable {
  readonly #openedAt = new Date().toISOString();
  readonly #watched = new Map<string, AbortController>();
  /** Roots outside the workspace that this window started a run in, such as the sample's. */
  readonly #visited: Set<string>;
  /** Ended runs stay in here, so that none is announced twice. */
  readonly #followed = new Map<string, AbortController>();
  readonly #live = new Map<string, RunState>();
  readonly #event = new vscode.EventEmitter<{ event: RunEvent; state: RunState }>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #listChanged = new vscode.EventEmitter<void>();
  readonly #onFolders = vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh());

  #pending?: NodeJS.Immediate;

  readonly onEvent = this.#event.event;
  /** Once for a batch of events. */
  readonly onDidChange = this.#changed.event;
  /** A run started, ended or was pruned. */
  readonly onDidChangeList = this.#listChanged.event;

  constructor(private readonly memory: vscode.Memento) {
    this.#visited = new Set(memory.get<string[]>(VISITED, []).filter(existsSync));
    this.refresh();
  }

  get live(): RunState[] {
    return [...this.#live.values()];
  }

  liveState(runId: string): RunState | undefined {
    return this.#live.get(runId);
  }

  /** Also while the pause is still to begin, so that it can be withdrawn. */
  isPaused(runId: string): boolean {
    const state = this.#live.get(runId);
    return state?.wait?.why === 'pause' || state?.pauseAsked === true;
  }

  /** Newest first, over every root. */
  history(limit = RECENT): RunRecord[] {
    const records = [...this.#watched.keys()].flatMap((root) => listRuns(root, { limit }));
    return records.sort((a, b) => (a.runId < b.runId ? 1 : -1)).slice(0, limit);
  }

  onDidEnd(listener: (state: RunState) => unknown): vscode.Disposable {
    return this.onEvent(({ state }) => state.ending && listener(state));
  }

  refresh(): void {
    const roots = new Set([...workspaceRoots(), ...this.#visited]);
    for (const [root, watching] of this.#watched) {
      if (roots.has(root)) continue;
      watching.abort();
      this.#watched.delete(root);
    }
    for (const root of roots) {
      const newest = this.#watched.has(root) ? listRuns(root, { limit: NEWEST }) : [];
      const brief = newest.filter(({ startedAt }) => startedAt > this.#openedAt);
      this.#watch(root);
      // A run that holds the lock may yet be refused, and then it never gets a journal.
      const live = [...liveRuns(root)].flatMap((runId) => readRecord(runFolder(root, runId), true) ?? []);
      for (const record of [...live, ...brief]) this.#follow(record);
    }
    this.#listChanged.fire();
  }

  /** Follows a run that is about to start. The function returned gives up on one that never did. */
  expect(run: RunRef): () => void {
    if (!this.#watched.has(run.root)) void this.memory.update(VISITED, [...this.#visited.add(run.root)]);
    this.#watch(run.root);
    this.#follow(run);
    return () => {
      this.#followed.get(run.runId)?.abort();
      if (this.#live.delete(run.runId)) this.#changed.fire();
    };
  }

  dispose(): void {
    clearImmediate(this.#pending);
    for (const controller of [...this.#watched.values(), ...this.#followed.values()]) controller.abort();
    vscode.Disposable.from(this.#onFolders, this.#event, this.#changed, this.#listChanged).dispose();
  }

  #watch(root: string): void {
    if (this.#watched.has(root)) return;
    const watching = new AbortController();
    this.#watched.set(root, watching);
    watchRuns(root, () => this.refresh(), watching.signal);
  }

  #follow({ root, runId }: RunRef): void {
    if (this.#followed.has(runId)) return;
    const following = new AbortController();
    this.#followed.set(runId, following);
    const onEvent = (event: RunEvent, state: RunState) => {
      if (state.ending) this.#live.delete(runId);
      else this.#live.set(runId, state);
      this.#event.fire({ event, state });
      if (state.ending || event.type === 'run.started') this.#listChanged.fire();
      clearImmediate(this.#pending);
      this.#pending = setImmediate(() => this.#changed.fire());
    };
    followRun(runFolder(root, runId), { onEvent }, following.signal).catch(showFailure);
  }
}

/** The newest record of each loop, from records that are newest first. */
export function latestOfEachLoop(records: RunRecord[]): RunRecord[] {
  const keyOf = ({ folder, loop }: RunRecord) => `${folder}\0${loop}`;
  const newest = new Map(records.toReversed().map((record) => [keyOf(record), record]));
  return records.filter((record) => newest.get(keyOf(record)) === record);
}

function workspaceRoots(): string[] {
  return workspaceFolders()
    .filter(existsSync)
    .map((folder) => findRoot(folder).root);
}
