import { join } from 'node:path';
import * as vscode from 'vscode';
import { reportHtml, reportMarkdown } from '../../core/features/report/export.ts';
import { registerCommand } from '../commands/register.ts';
import { isRunRef, NO_RUNS, pickRun, type RunPart, type RunRef } from '../runs/target.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { plain } from '../text/plain.ts';
import { openChanges, SCHEME, snapshotFiles } from './changes.ts';
import { openReport, showReport } from './panel.ts';
import { onDidRestore, restoreOriginals, restoreTurn, undoRestore } from './restore.ts';

const MARKDOWN = { label: 'Markdown', detail: 'Opens in an editor, for a pull request or an issue.' };
const HTML = { label: 'HTML Page', detail: 'One file with the diffs, logs and prompts, which needs no network.' };

/** The report and what is done from it. */
export function registerReport({ extensionUri }: vscode.ExtensionContext, runs: RunTracker): vscode.Disposable {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist');

  /** Without a `question`, a command that is given no run takes the latest. */
  const onRun = (name: string, action: (part: RunPart) => unknown, question?: string) =>
    registerCommand(name, async (given?: unknown) => {
      const run = await pickRun(given, () => runs.history(question ? undefined : 1), { question, none: NO_RUNS });
      if (run) await action(run);
    });

  return vscode.Disposable.from(
    onRun('openReport', (run) => openReport(run, assets)),
    onRun('openChanges', openChanges),
    onRun('exportReport', (run) => exportReport(run, assets), 'Export which run?'),
    onRun('restore', restoreTurn, 'Restore from which run?'),
    registerCommand('undoRestore', (given?: unknown) => undoRestore(isRunRef(given) ? [given] : runs.history())),
    onRun('restoreOriginals', restoreOriginals),
    onDidRestore(() => runs.refresh()),
    vscode.window.registerWebviewPanelSerializer('donewhen.report', {
      deserializeWebviewPanel: async (panel, saved) =>
        isRunRef(saved) ? showReport(panel, saved, assets) : panel.dispose(),
    }),
    vscode.workspace.registerFileSystemProvider(SCHEME, snapshotFiles, { isReadonly: true, isCaseSensitive: true }),
  );
}

async function exportReport({ root, runId }: RunRef, assets: vscode.Uri): Promise<void> {
  const format = await vscode.window.showQuickPick([MARKDOWN, HTML], { placeHolder: 'Export the report as' });
  if (format === MARKDOWN) {
    const content = await reportMarkdown(root, runId);
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content }));
  } else if (format === HTML) {
    const defaultUri = vscode.Uri.file(join(root, `donewhen-${runId}.html`));
    const target = await vscode.window.showSaveDialog({
      title: 'Export Report',
      defaultUri,
      filters: { HTML: ['html'] },
    });
    if (!target) return;
    await vscode.workspace.fs.writeFile(target, Buffer.from(await reportHtml(root, runId, assets.fsPath)));
    void vscode.window.showInformationMessage(plain(`The report is in ${vscode.workspace.asRelativePath(target)}.`));
  }
}
