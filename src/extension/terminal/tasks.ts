import * as vscode from 'vscode';
import { workspaceLoops } from '../loops/target.ts';
import type { Launcher } from '../runner/launcher.ts';
import { RunTerminal } from './pseudoterminal.ts';

/** Each loop as a task that exits as the command line would, so that other tasks and key bindings can depend on it. */
export function registerTasks(launcher: Launcher): vscode.Disposable {
  function loopTask(definition: vscode.TaskDefinition, scope: vscode.WorkspaceFolder, name: string): vscode.Task {
    const execution = new vscode.CustomExecution(
      async ({ loop }) => new RunTerminal(() => launcher.start(['run', loop], scope.uri.fsPath), 'task'),
    );
    return new vscode.Task(definition, scope, name, 'donewhen', execution, []);
  }

  return vscode.tasks.registerTaskProvider('donewhen', {
    provideTasks: () =>
      workspaceLoops().flatMap(({ name, folder }) => {
        const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder));
        return scope ? [loopTask({ type: 'donewhen', loop: name }, scope, name)] : [];
      }),
    resolveTask({ definition, scope, name }) {
      const folder = typeof scope === 'object' ? scope : vscode.workspace.workspaceFolders?.[0];
      return folder && typeof definition.loop === 'string' ? loopTask(definition, folder, name) : undefined;
    },
  });
}
