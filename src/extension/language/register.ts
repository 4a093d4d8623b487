import * as vscode from 'vscode';
import type { CheckResults } from '../checks/results.ts';
import { isLoopFile } from './loop-documents.ts';

/** Editor support for loop files. It brings in the schema and the YAML parser, so it waits until one is open. */
export function registerLanguageFeatures(context: vscode.ExtensionContext, results: CheckResults): void {
  const start = async () => {
    waiting.dispose();
    const { startLanguageFeatures } = await import('./features.ts');
    context.subscriptions.push(startLanguageFeatures(results));
  };
  const waiting = vscode.workspace.onDidOpenTextDocument((document) => isLoopFile(document) && start());
  context.subscriptions.push(waiting);
  if (vscode.workspace.textDocuments.some(isLoopFile)) void start();
}
