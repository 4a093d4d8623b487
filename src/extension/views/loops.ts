import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { LOOPS_FOLDER, personalLoopsFolder } from '../../core/config/files.ts';
import { readLoopFile } from '../../core/config/load.ts';
import { realPath } from '../../core/store/files.ts';
import type { RunRecord } from '../../core/store/history.ts';
import type { CheckResults } from '../checks/results.ts';
import { placeOf, type WorkspaceLoop, workspaceLoops } from '../loops/target.ts';
import { ICONS, runIcon, summarizeRun } from '../runs/labels.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { plain } from '../text/plain.ts';
import { openFile, partsOfLoop, problemNode } from './loop-nodes.ts';
import { branch, contextOf, liveContext, type TreeNode } from './node.ts';

/** With more loops than this, they start closed. */
const MOST_EXPANDED = 3;

/** Each loop file with its last outcome, conditions and caps. */
export class LoopsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #subscriptions: vscode.Disposable;
  readonly onDidChangeTreeData = this.#changed.event;

  constructor(
    private readonly runs: RunTracker,
    private readonly results: CheckResults,
  ) {
    const redraw = () => this.#changed.fire();
    const patterns = [
      `**/${LOOPS_FOLDER}{,/*}`,
      new vscode.RelativePattern(vscode.Uri.file(personalLoopsFolder()), '*'),
    ];
    const watchers = patterns.map((pattern) => vscode.workspace.createFileSystemWatcher(pattern));
    this.#subscriptions = vscode.Disposable.from(
      vscode.window.registerTreeDataProvider('donewhen.loops', this),
      this.#changed,
      ...watchers.flatMap((files) => [
        files,
        files.onDidCreate(redraw),
        files.onDidChange(redraw),
        files.onDidDelete(redraw),
      ]),
      results.onDidChange(redraw),
      runs.onDidChangeList(redraw),
      runs.onEvent(({ event }) => event.type.startsWith('wait.') && redraw()),
    );
  }

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    if (node) return node.children?.() ?? [];
    const loops = workspaceLoops().filter(({ folder }) => existsSync(folder));
    const history = loops.length > 0 ? this.runs.history() : [];

    return Promise.all(
      loops.map((loop) => this.#loopNode(loop, lastRunOf(loop, history), loops.length <= MOST_EXPANDED)),
    );
  }

  getTreeItem({ item }: TreeNode): vscode.TreeItem {
    return item;
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #loopNode(ref: WorkspaceLoop, last: RunRecord | undefined, expanded: boolean): Promise<TreeNode> {
    const { loop, problems } = await readLoopFile(ref.folder, ref.file);
    const errors = problems.filter(({ severity }) => severity === 'error');
    const children = loop ? partsOfLoop(ref, loop, this.results) : errors.map((error) => problemNode(ref.file, error));
    const isPaused = last !== undefined && this.runs.isPaused(last.runId);
    const state = last?.live ? liveContext(isPaused) : [loop && 'idle'];
    const item = {
      id: `${ref.folder}\0${ref.file}`,
      label: plain(ref.name),
      description: [
        ...(loop ? (last ? [isPaused ? 'Paused' : summarizeRun(last)] : []) : ['has errors']),
        ...placeOf(ref),
      ].join(' · '),
      tooltip: plain(loop?.goal ?? ref.file),
      iconPath: loop ? (last ? runIcon(last, isPaused) : new vscode.ThemeIcon('target')) : ICONS.attention,
      contextValue: contextOf(loop && 'loop', loop?.schedule && 'scheduled', ...state),
      command: openFile(ref.file),
    };
    return {
      ...ref,
      ...(last?.live && { root: last.root, runId: last.runId }),
      ...branch(children, item, { expanded }),
    };
  }
}

function lastRunOf({ name, folder }: WorkspaceLoop, history: RunRecord[]): RunRecord | undefined {
  const real = realPath(folder);
  return history.find((record) => record.loopFile && record.loop === name && record.folder === real);
}
