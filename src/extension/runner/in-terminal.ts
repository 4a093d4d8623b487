import * as vscode from 'vscode';
import { commandLine } from './command-line.ts';

/** Runs a verb that needs a terminal of its own. As a task, its last words stay on the screen after it exits. */
export async function runInTerminal(title: string, args: string[], folder: string): Promise<void> {
  const { program, args: argv, cwd, env } = commandLine(args, folder);
  await vscode.workspace.saveAll(false);
  const scope = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder)) ?? vscode.TaskScope.Workspace;
  const execution = new vscode.ProcessExecution(program, argv, { cwd, env });
  const task = new vscode.Task({ type: 'donewhen', loop: title }, scope, title, 'donewhen', execution, []);
  task.presentationOptions = { echo: false, focus: true, clear: true, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}
