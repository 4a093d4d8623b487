import * as vscode from 'vscode';
import { registerCommand } from '../commands/register.ts';
import { isRunRef, NO_RUNS, pickRun, type RunPart } from '../runs/target.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { SCHEME, snapshotFiles } from './snapshot-files.ts';

/** The report and what is done from it. Each part is loaded when it is first used. */
export function registerReport({ extensionUri }: vscode.ExtensionContext, runs: RunTracker): vscode.Disposable {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist');

  /** Without a `question`, a command that is given no run takes the latest. */
  const onRun = (name: string, action: (part: RunPart) => Promise<unknown>, question?: string) =>
    registerCommand(name, async (given?: unknown) => {
      const run = await pickRun(given, () => runs.history(question ? undefined : 1), { question, none: NO_RUNS });
      if (run) await action(run);
    });

  return vscode.Disposable.from(
    onRun('openReport', async (run) => (await import('./panel.ts')).openReport(run, assets)),
    onRun('openChanges', async (part) => (await import('./changes.ts')).openChanges(part)),
    onRun('exportReport', async (run) => (await import('./export.ts')).exportReport(run, assets), 'Export which run?'),
    onRun('restore', async (part) => (await import('./restore.ts')).restoreTurn(part), 'Restore from which run?'),
    registerCommand('undoRestore', async (given?: unknown) =>
      (await import('./restore.ts')).undoRestore(isRunRef(given) ? [given] : runs.history()),
    ),
    onRun('restoreOriginals', async (run) => (await import('./restore.ts')).restoreOriginals(run)),
    vscode.window.registerWebviewPanelSerializer('donewhen.report', {
      deserializeWebviewPanel: async (panel, saved) =>
        isRunRef(saved) ? (await import('./panel.ts')).showReport(panel, saved, assets) : panel.dispose(),
    }),
    vscode.workspace.registerFileSystemProvider(SCHEME, snapshotFiles, { isReadonly: true, isCaseSensitive: true }),
  );
}
