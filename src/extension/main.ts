import type * as vscode from 'vscode';
import { CheckResults } from './checks/results.ts';

export function activate(context: vscode.ExtensionContext): void {
  const results = new CheckResults();

  context.subscriptions.push(results);
}
