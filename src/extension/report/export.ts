import { join } from 'node:path';
import * as vscode from 'vscode';
import { reportHtml, reportMarkdown } from '../../core/features/report/export.ts';
import type { RunRef } from '../runs/target.ts';
import { plain } from '../text/plain.ts';

const MARKDOWN = { label: 'Markdown', detail: 'Opens in an editor, for a pull request or an issue.' };
const HTML = { label: 'HTML Page', detail: 'One file with the diffs, logs and prompts, which needs no network.' };

export async function exportReport({ root, runId }: RunRef, assets: vscode.Uri): Promise<void> {
  const format = await vscode.window.showQuickPick([MARKDOWN, HTML], { placeHolder: 'Export the report as' });
  if (format === MARKDOWN) {
    const content = await reportMarkdown(root, runId);
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content }));
  } else if (format === HTML) {
    const defaultUri = vscode.Uri.file(join(root, `donewhen-${runId}.html`));
    const target = await vscode.window.showSaveDialog({
      title: 'Export Report',
      defaultUri,
      filters: { HTML: ['html'] },
    });
    if (!target) return;
    await vscode.workspace.fs.writeFile(target, Buffer.from(await reportHtml(root, runId, assets.fsPath)));
    void vscode.window.showInformationMessage(plain(`The report is in ${vscode.workspace.asRelativePath(target)}.`));
  }
}
