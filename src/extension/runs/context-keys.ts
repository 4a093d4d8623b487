import * as vscode from 'vscode';
import type { RunTracker } from './tracker.ts';

/** Keeps the palette to the commands that have something to act on. */
export function publishContextKeys(runs: RunTracker): vscode.Disposable {
  const publish = () => {
    vscode.commands.executeCommand('setContext', 'donewhen.hasLiveRun', runs.live.length > 0);
    vscode.commands.executeCommand('setContext', 'donewhen.hasRuns', runs.history(1).length > 0);
  };
  setImmediate(publish);
  return runs.onDidChangeList(publish);
}
