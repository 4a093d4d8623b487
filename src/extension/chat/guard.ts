import { join } from 'node:path';
import * as vscode from 'vscode';
import { listLoops } from '../../core/config/files.ts';
import { HOOKED_AGENTS } from '../../core/features/hooks/guard/agents.ts';
import { renewLauncher } from '../../core/features/hooks/guard/guarded-folders.ts';
import { registerCommand } from '../commands/register.ts';
import { callCli } from '../runner/command-line.ts';
import { plain } from '../text/plain.ts';
import { pickFolder } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';

/** The commands that hold the person's own conversations with agents to the proof, and stop that again. */
export function registerGuard({ extensionPath }: vscode.ExtensionContext): vscode.Disposable {
  // An update moves the extension, and with it the program that the agents' hooks start.
  renewLauncher([process.execPath, join(extensionPath, 'dist', 'cli.js')]);
  return vscode.Disposable.from(registerCommand('guardAgents', guard), registerCommand('unguardAgents', unguard));
}

async function guard(given?: unknown): Promise<void> {
  requireTrust();
  const folder = await pickFolder(given);
  if (!folder) return;
  const title = "Guard This Folder's Agents";
  const own = { label: "The project's tests", description: 'nothing that passes may break', args: [] };
  const loops = listLoops(folder).map(({ name, file }) => ({ label: plain(name), description: 'loop', args: [file] }));
  const held =
    loops.length > 0
      ? await vscode.window.showQuickPick([own, ...loops], { title, placeHolder: 'What must hold?' })
      : own;
  if (!held) return;

  const agents = [
    { label: 'Every installed agent', args: [] },
    ...Object.entries(HOOKED_AGENTS).map(([name, agent]) => ({ label: agent.title, args: [`--agent=${name}`] })),
  ];
  const agent = await vscode.window.showQuickPick(agents, {
    title,
    placeHolder: 'Which agent? A hook is added to your personal settings for it',
  });
  if (agent) tell(await callCli(['hook', 'enable', ...held.args, ...agent.args], folder));
}

async function unguard(given?: unknown): Promise<void> {
  const folder = await pickFolder(given);
  if (folder) tell(await callCli(['hook', 'disable'], folder));
}

function tell(printed: string): void {
  void vscode.window.showInformationMessage(plain(printed, 1000), 'OK');
}
