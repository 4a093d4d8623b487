import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { LOOPS_FOLDER, personalLoopsFolder } from '../../core/config/files.ts';
import { readLoopFile } from '../../core/config/load.ts';
import type { Problem } from '../../core/config/problem.ts';
import type { Condition, Loop } from '../../core/config/schema.ts';
import { isAsEnabled } from '../../core/features/schedules/enable.ts';
import { enabledSchedules } from '../../core/features/schedules/enabled.ts';
import { DEFAULT_CAPS } from '../../core/model/caps.ts';
import type { ConditionResult } from '../../core/model/check.ts';
import { formatDuration, formatMoney, plural } from '../../core/model/format.ts';
import { realPath } from '../../core/store/files.ts';
import type { RunRecord } from '../../core/store/history.ts';
import type { CheckResults } from '../checks/results.ts';
import { type LoopRef, placeOf, type WorkspaceLoop, workspaceLoops } from '../loops/target.ts';
import { ICONS, runIcon, summarizeRun } from '../runs/labels.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { plain } from '../text/plain.ts';
import { branch, contextOf, liveContext, type TreeNode } from './node.ts';

/** With more loops than this, they start closed. */
const MOST_EXPANDED = 3;

const RESULT_ICONS: Record<ConditionResult['status'], vscode.ThemeIcon> = {
  holds: ICONS.good,
  fails: ICONS.bad,
  error: ICONS.attention,
  deferred: ICONS.unknown,
};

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
      runs.onEvent(({ event }) => /^(wait|pause)\./.test(event.type) && redraw()),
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

/** What is inside a loop: each condition with its last result, the caps, and the schedule. */
function partsOfLoop(ref: LoopRef, loop: Loop, results: CheckResults): TreeNode[] {
  const conditions = loop.done.map((condition) => conditionNode(ref, condition, results.get(ref.folder, condition)));
  const schedule = loop.schedule ? [scheduleNode(ref, loop, loop.schedule.cron)] : [];
  return [...conditions, fact('dashboard', 'Caps', describeCaps(loop)), ...schedule];
}

function problemNode(file: string, { message, line, column }: Problem): TreeNode {
  const place = new vscode.Position(line - 1, column - 1);
  const command = openFile(file, { selection: new vscode.Range(place, place) });
  return { item: { label: plain(message), description: `line ${line}`, iconPath: ICONS.bad, command } };
}

function openFile(file: string, options?: vscode.TextDocumentShowOptions): vscode.Command {
  return { title: 'Open Loop File', command: 'vscode.open', arguments: [vscode.Uri.file(file), options] };
}

function conditionNode(ref: LoopRef, { name }: Condition, result?: ConditionResult) {
  const failures = result?.failures.map((failure) => `• ${plain(failure.name, 120)}`) ?? [];
  const item = {
    label: plain(name),
    description: result && plain(result.summary),
    tooltip: [plain(`${name}: ${result?.summary ?? 'not checked yet'}`), ...failures].join('\n'),
    iconPath: result ? RESULT_ICONS[result.status] : ICONS.unknown,
    contextValue: contextOf('condition'),
  };
  return { ...ref, condition: name, item };
}

function scheduleNode(ref: LoopRef, loop: Loop, cron: string): TreeNode {
  const consent = enabledSchedules(ref.folder).find(({ name }) => name === ref.name);
  const enabled = consent && isAsEnabled(consent, loop) ? consent : undefined;
  const next =
    enabled && new Date(enabled.nextAt).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' });
  const { item } = fact(
    'calendar',
    'Schedule',
    `${cron} · ${next ? `next ${next}` : consent ? 'Changed: enable again' : 'not enabled'}`,
  );
  const tooltip = enabled?.last ? plain(enabled.last) : item.tooltip;
  return { ...ref, item: { ...item, tooltip, contextValue: contextOf(enabled ? 'enabled' : 'disabled') } };
}

function fact(icon: string, label: string, value: string): TreeNode {
  const description = plain(value);
  return { item: { label, description, tooltip: description, iconPath: new vscode.ThemeIcon(icon) } };
}

function describeCaps({ caps: stated, done }: Loop): string {
  const { turns, costUsd, timeMs, stall } = { ...DEFAULT_CAPS, ...stated };
  const scales = done.some(({ kind }) => kind === 'checklist');
  const cap = (key: keyof typeof stated, text: string, noun: string) =>
    scales && stated[key] === undefined ? `${noun} by item count` : text;
  return [
    cap('turns', plural(turns, 'turn'), 'turns'),
    cap('costUsd', formatMoney(costUsd), 'cost'),
    cap('timeMs', formatDuration(timeMs), 'time'),
    `stall ${stall}`,
  ].join(' · ');
}
