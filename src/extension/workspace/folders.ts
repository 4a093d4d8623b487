import * as vscode from 'vscode';
import { Refusal } from '../../core/model/refusal.ts';

/** The paths of the workspace folders that are on a disk. */
export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ uri }) => uri.fsPath);
}

/** The workspace folder that a command was given, or the only one, or the one that the person picks. */
export async function pickFolder(given?: unknown): Promise<string | undefined> {
  const folders = workspaceFolders();
  if (given instanceof vscode.Uri && folders.includes(given.fsPath)) return given.fsPath;
  if (folders.length === 0) throw new Refusal('no-folder', 'Open a folder for the loop to run in.');
  if (folders.length === 1) return folders[0];
  return (await vscode.window.showWorkspaceFolderPick({ placeHolder: 'Which folder?' }))?.uri.fsPath;
}
