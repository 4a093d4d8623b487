import * as vscode from 'vscode';
import { recordedRun } from '../../core/features/report/details.ts';
import { forReport } from '../../core/features/report/job.ts';
import { outcomeSentence, runTitle, statusLine } from '../../core/model/outcome.ts';
import { describeJob } from '../../core/model/report.ts';
import type { RunRecord } from '../../core/store/history.ts';
import { readRun } from '../../core/store/journal.ts';
import { registerCommand } from '../commands/register.ts';
import { placeOf } from '../loops/target.ts';
import { commandFor } from '../runs/actions.ts';
import { runIcon, summarizeRun, whenStarted } from '../runs/labels.ts';
import { offersOf } from '../runs/offers.ts';
import type { RunRef } from '../runs/target.ts';
import { latestOfEachLoop, type RunTracker } from '../runs/tracker.ts';
import { plain } from '../text/plain.ts';
import { partsOfRun } from './history-nodes.ts';
import { contextOf, liveContext, type TreeNode } from './node.ts';

const PAGE = 30;

const MORE: TreeNode = {
  item: {
    label: 'Show older runs',
    iconPath: new vscode.ThemeIcon('ellipsis'),
    command: { title: 'Show Older Runs', command: 'donewhen.showOlderRuns' },
  },
};

type RunNode = TreeNode & RunRef & { record: RunRecord };

/** Runs, newest first and a page at a time. A run's journal is read only when its row is opened or pointed at. */
export class HistoryView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<TreeNode[] | undefined>();
  readonly #subscriptions: vscode.Disposable;
  #shown: RunNode[] = [];
  #limit = PAGE;
  readonly onDidChangeTreeData = this.#changed.event;

  constructor(private readonly runs: RunTracker) {
    const view = vscode.window.createTreeView('donewhen.history', { treeDataProvider: this, showCollapseAll: true });
    this.#subscriptions = vscode.Disposable.from(
      view,
      this.#changed,
      runs.onDidChangeList(() => this.#changed.fire(undefined)),
      runs.onDidChange(() => {
        const { length } = runs.live;
        view.badge = length > 0 ? { value: length, tooltip: `${length} running` } : undefined;
        this.#redrawLive();
      }),
      registerCommand('refresh', () => runs.refresh()),
      registerCommand('showOlderRuns', () => {
        this.#limit += PAGE;
        this.#changed.fire(undefined);
      }),
    );
  }

  getChildren(node?: TreeNode): TreeNode[] {
    if (node) return node.children?.() ?? [];
    const records = this.runs.history(this.#limit + 1);
    const latest = new Set(latestOfEachLoop(records));
    this.#shown = records.slice(0, this.#limit).map((record) => this.#runNode(record, latest.has(record)));
    return records.length > this.#limit ? [...this.#shown, MORE] : this.#shown;
  }

  getTreeItem({ item }: TreeNode): vscode.TreeItem {
    return item;
  }

  resolveTreeItem(item: vscode.TreeItem, node: TreeNode): vscode.TreeItem {
    const record = this.#shown.find((shown) => shown === node)?.record;
    const recorded = record && readRun(record.runFolder);
    if (!recorded) return item;
    const state = forReport(recorded);
    const verdict = state.ending ? outcomeSentence(state, state.ending) : statusLine(state);
    const lines = [
      verdict,
      `Goal: ${record.goal}`,
      `Run ${record.runId}, ${new Date(record.startedAt).toLocaleString()}`,
    ];
    return { ...item, tooltip: lines.map((line) => plain(line)).join('\n') };
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #redrawLive(): void {
    const live = this.#shown.filter(({ runId }) => this.runs.liveState(runId));
    for (const node of live) node.item = this.#runNode(node.record, true).item;
    if (live.length > 0) this.#changed.fire(live);
  }

  /** Only a loop's latest run is offered a way forward: the files have moved on since the others. */
  #runNode(record: RunRecord, isLatest: boolean): RunNode {
    const { root, runId, runFolder, live, outcome, turns, worktree } = record;
    const state = this.runs.liveState(runId);
    const offers = isLatest && !live && outcome !== 'done' ? offersOf(readRun(runFolder)) : [];
    const job = record.continues && !live ? [describeJob(recordedRun(root, runId)) ?? []].flat() : [];
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = {
      id: runId,
      label: plain(runTitle(record)),
      // The time comes first, since a narrow view cuts off the end.
      description: [
        whenStarted(record),
        state ? statusLine(state) : summarizeRun(record),
        ...job,
        ...placeOf(record),
      ].join(' · '),
      iconPath: runIcon(record, this.runs.isPaused(runId)),
      command: commandFor('open-report', record),
      collapsibleState: live ? Expanded : turns > 0 ? Collapsed : None,
      contextValue: contextOf(
        'run',
        ...(live ? liveContext(this.runs.isPaused(runId)) : [!worktree && 'ended-in-place']),
        ...offers,
      ),
    };
    const children = () => {
      const current = this.runs.liveState(runId) ?? readRun(runFolder);
      return current ? partsOfRun(current) : [];
    };
    return { root, runId, record, item, children };
  }
}
