import * as vscode from 'vscode';
import { callCli } from '../runner/command-line.ts';
import { requireTrust } from '../workspace/trust.ts';
import { pickLoop } from './target.ts';

const FORMS = [
  { label: 'Goal sentence', description: "for Claude Code's /goal", form: 'goal', language: 'plaintext' },
  { label: 'Checker', description: 'an agent file for .claude/agents/', form: 'checker', language: 'markdown' },
  { label: 'GitHub workflow', description: 'a scheduled job for .github/workflows/', form: 'github', language: 'yaml' },
];

/** Opens a loop in another form, unsaved, so that the person chooses where it goes. */
export async function exportLoop(given?: unknown): Promise<void> {
  requireTrust();
  const loop = await pickLoop(given, 'Export which loop?');
  const picked = loop && (await vscode.window.showQuickPick(FORMS, { title: 'Export Loop', placeHolder: 'As what?' }));
  if (!picked) return;
  await vscode.workspace.save(vscode.Uri.file(loop.file));
  const content = await callCli(['export', picked.form, loop.file], loop.folder);
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: picked.language }));
}
