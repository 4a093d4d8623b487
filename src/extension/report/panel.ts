import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { readDetail } from '../../core/features/report/details.ts';
import { forReport } from '../../core/features/report/job.ts';
import { OFFER_TITLES } from '../../core/model/outcome.ts';
import { detailKey, type FromPage, type PageAction, type RunView, type ToPage } from '../../core/model/page.ts';
import { Refusal } from '../../core/model/refusal.ts';
import type { RunState } from '../../core/model/state.ts';
import { renderEditorPage } from '../../core/present/html.ts';
import { pathInRoot } from '../../core/process/paths.ts';
import { readRecord } from '../../core/store/history.ts';
import { isRunLive } from '../../core/store/lock.ts';
import { runFolder } from '../../core/store/paths.ts';
import { showFailure } from '../commands/register.ts';
import { act } from '../runs/actions.ts';
import type { RunRef } from '../runs/target.ts';
import { plain } from '../text/plain.ts';
import { continuationOf, feedRun } from './feed.ts';
import { onDidRestore } from './restore.ts';

const panels = new Map<string, vscode.WebviewPanel>();

export function openReport(run: RunRef, assets: vscode.Uri, column = vscode.ViewColumn.Active): void {
  const open = panels.get(runFolder(run.root, run.runId));
  if (open) {
    open.reveal();
    return;
  }
  const panel = vscode.window.createWebviewPanel('donewhen.report', 'Report', column, {
    enableFindWidget: true,
  });
  showReport(panel, run, assets);
}

/** Fills a new panel, or one that the editor brought back after a reload, and keeps it up with its run. */
export function showReport(panel: vscode.WebviewPanel, run: RunRef, assets: vscode.Uri): void {
  const { webview } = panel;
  const folder = runFolder(run.root, run.runId);
  const closed = new AbortController();
  const exists = isRunLive(run.root, run.runId) || readRecord(folder, false) !== null;
  const starting = new Set<string>();
  let view: RunView | undefined;

  const post = (message: ToPage) => void (closed.signal.aborted || webview.postMessage(message));
  const show = (latest: RunView) => {
    const onlyActivity = latest.state === view?.state && latest.continued === view.continued;
    if (!view) panel.title = titleOf(latest.state);
    view = latest;
    if (panel.visible) post(onlyActivity ? { type: 'recent', recent: view.recent } : { type: 'run', ...view });
  };

  // The editor discards the page while its tab is hidden, and each new one asks for the run again.
  async function receive(message: FromPage): Promise<void> {
    if (!exists) return post({ type: 'gone', problem: `Run ${run.runId} is no longer in the history.` });
    if (!view) return;
    if (message.type === 'ready') post({ type: 'run', ...view });
    if (message.type === 'act') await actOnce(message, view.state);
    if (message.type === 'load') {
      post({ type: 'detail', key: detailKey(message.request), reply: await readDetail(view.state, message.request) });
    }
  }

  /** A second click, while the first one's action is still starting, would only be refused. */
  async function actOnce(request: PageAction, state: RunState): Promise<void> {
    if (starting.has(request.action)) return;
    if (request.action in OFFER_TITLES && request.action !== 'restore-originals') starting.add(request.action);
    moveTo(await perform(request, state).finally(() => starting.delete(request.action)));
  }

  /** The report follows the work from run to run, so that a settled question is not left on the screen. */
  function moveTo(other: RunRef | undefined): void {
    if (!other || closed.signal.aborted) return;
    openReport(other, assets, panel.viewColumn);
    panel.dispose();
  }

  panels.set(folder, panel);
  panel.iconPath = vscode.Uri.joinPath(assets, '../media/icon.png');
  const listeners = vscode.Disposable.from(
    webview.onDidReceiveMessage((message) => receive(message).catch(showFailure)),
    onDidRestore(() => view && show({ ...view, state: forReport(view.state) })),
    panel.onDidChangeViewState(() => view && panel.visible && post({ type: 'run', ...view })),
  );
  panel.onDidDispose(() => {
    closed.abort();
    listeners.dispose();
    if (panels.get(folder) === panel) panels.delete(folder);
  });

  const url = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = renderEditorPage({ source: webview.cspSource, script: url('webview.js'), style: url('webview.css') });
  if (exists) feedRun(run, show, closed.signal).catch(showFailure);
}

/** To the second, since a run and the one that accepts it often start in the same minute. */
function titleOf({ info, startedAt }: RunState): string {
  const started = new Date(startedAt);
  const dateStyle = started.toDateString() === new Date().toDateString() ? undefined : 'short';
  return `${plain(`Report: ${info.loop}`, 60)} · ${started.toLocaleString(undefined, { dateStyle, timeStyle: 'medium' })}`;
}

/**
 * Does what a button on the page asks, and gives the run that the page is to show instead, if any. The page can name
 * only these actions, and only for its own run.
 */
async function perform(request: PageAction, state: RunState): Promise<RunRef | undefined> {
  const { root, runId, continues } = state.info;
  const runAt = (other?: string | null) => (other ? { root, runId: other } : undefined);
  switch (request.action) {
    case 'open-file':
      return void (await openFile(state, request.path, request.line));
    case 'open-next':
      return runAt(continuationOf({ root, runId }));
    case 'open-previous':
      return runAt(continues);
    default:
      return act(request.action, { ...request, root, runId, reviewed: true });
  }
}

/** The path came from a test's output or a checker, so it is followed only as far as the repository reaches. */
async function openFile({ info, copy, ending }: RunState, path: string, line?: number): Promise<void> {
  const top = (!ending && copy?.path) || info.root;
  const file = resolve(top, path);
  const outside = new Refusal('outside-root', `${path} is outside the repository, so the report does not open it.`);
  if (!pathInRoot(top, file)) throw outside;
  const real = await realpath(file).catch(() => null);
  if (real === null) throw new Refusal('no-file', `${path} is not there any more.`);
  if (!pathInRoot(await realpath(top), real)) throw outside;
  const at = line ? new vscode.Position(Math.max(line - 1, 0), 0) : undefined;
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), {
    selection: at && new vscode.Range(at, at),
  });
}
