import * as vscode from 'vscode';
import { Refusal } from '../../core/model/refusal.ts';
import { plain } from '../text/plain.ts';

/** The way out of a refusal, by its code: a button and the command behind it. */
const REMEDIES: Record<string, [title: string, command: string]> = {
  untrusted: ['Manage Workspace Trust', 'workbench.trust.manage'],
  'no-agent': ['Show Agents', 'donewhen.showAgents'],
  'not-logged-in': ['Show Agents', 'donewhen.showAgents'],
  'no-folder': ['Open Folder', 'workbench.action.files.openFolder'],
  'no-loops': ['New Loop', 'donewhen.newLoop'],
};

/** Registers `donewhen.<name>`. Whatever it throws is shown to the person. */
export function registerCommand<Args extends unknown[]>(
  name: string,
  action: (...args: Args) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(`donewhen.${name}`, async (...args: Args) => {
    try {
      return await action(...args);
    } catch (error) {
      showFailure(error);
      return undefined;
    }
  });
}

/** A refusal is shown in its own words. Anything else is a fault of ours, and comes with its stack. */
export async function showFailure(error: unknown): Promise<void> {
  if (error instanceof Refusal && error.code === 'locked' && /^Run \S+/.test(error.message)) return showBusy(error);
  if (error instanceof Refusal) {
    const remedy = REMEDIES[error.code];
    // With no button at all, a notification is folded to the start of its first line.
    const chosen = await vscode.window.showErrorMessage(plain(error.message, 1000), remedy?.[0] ?? 'Dismiss');
    if (remedy && chosen) await vscode.commands.executeCommand(remedy[1]);
    return;
  }
  const { message, stack } = error instanceof Error ? error : new Error(String(error));
  if (!(await vscode.window.showErrorMessage(`Donewhen failed: ${plain(message)}`, 'Show Details'))) return;
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: stack ?? message }));
}

/** The shell's advice is a command line, which the extension does not install. */
async function showBusy({ message }: Refusal): Promise<void> {
  const buttons = { 'Cancel That Run': 'donewhen.cancel', 'Open Its Report': 'donewhen.openReport' };
  const titles = Object.keys(buttons) as (keyof typeof buttons)[];
  const chosen = await vscode.window.showErrorMessage(plain(message.replace(/ Wait for it.*/s, ''), 1000), ...titles);
  if (chosen) await vscode.commands.executeCommand(buttons[chosen]);
}
