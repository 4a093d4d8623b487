import * as vscode from 'vscode';
import { Refusal } from '../../core/model/refusal.ts';
import { registerCommand } from '../commands/register.ts';
import { isRunRef, pickRun, type RunRef } from '../runs/target.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { SCHEME, snapshotFiles } from './snapshot-files.ts';

/** A run, or one of its turns, or one file in either. */
export interface RunPart extends RunRef {
  turn?: number;
  path?: string;
}

/** The report and what is done from it. Each part is loaded when it is first used. */
export function registerReport({ extensionUri }: vscode.ExtensionContext, runs: RunTracker): vscode.Disposable {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist');
  const none = 'No loop has run here yet.';

  /** Without a `question`, a command that is given no run takes the latest. */
  const onRun = (name: string, action: (part: RunPart) => Promise<unknown>, question?: string) =>
    registerCommand(name, async (given?: unknown) => {
      if (isRunRef(given)) return action(given);
      const candidates = runs.history();
      if (candidates.length === 0) throw new Refusal('no-run', none);
      const run = question ? await pickRun(given, () => candidates, { question, none }) : candidates[0];
      return run && action({ root: run.root, runId: run.runId });
    });

  return vscode.Disposable.from(
    onRun('openReport', async (run) => (await import('./panel.ts')).openReport(run, assets)),
    onRun('openChanges', async (part) => (await import('./changes.ts')).openChanges(part)),
    onRun('exportReport', async (run) => (await import('./export.ts')).exportReport(run, assets), 'Export which run?'),
    onRun('restore', async (part) => (await import('./restore.ts')).restoreTurn(part), 'Restore from which run?'),
    onRun('undoRestore', async (run) => (await import('./restore.ts')).undoRestore(run)),
    onRun('restoreOriginals', async (run) => (await import('./restore.ts')).restoreOriginals(run)),
    vscode.window.registerWebviewPanelSerializer('donewhen.report', {
      deserializeWebviewPanel: async (panel, saved) =>
        isRunRef(saved) ? (await import('./panel.ts')).showReport(panel, saved, assets) : panel.dispose(),
    }),
    vscode.workspace.registerFileSystemProvider(SCHEME, snapshotFiles, { isReadonly: true, isCaseSensitive: true }),
  );
}
