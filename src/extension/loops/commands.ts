import * as vscode from 'vscode';
import { registerCommand } from '../commands/register.ts';

/** The commands that write loop files. The parser and printer that they need load on first use. */
export function registerAuthoring(): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommand('newLoop', async () => (await import('./create.ts')).newLoop()),
    registerCommand('newLoopFromGoal', async () => (await import('./create.ts')).newLoopFromGoal()),
    registerCommand('exportLoop', async (given?: unknown) => (await import('./export.ts')).exportLoop(given)),
  );
}
