import * as vscode from 'vscode';
import type { ConditionResult } from '../../core/model/check.ts';

/** The latest result of each condition, from Check Conditions or from a run, by loop file and condition name. */
export class CheckResults implements vscode.Disposable {
  readonly #byFile = new Map<string, Map<string, ConditionResult>>();
  readonly #changed = new vscode.EventEmitter<void>();
  // A result says nothing about a condition that has since been rewritten under the same name.
  readonly #onSave = vscode.workspace.onDidSaveTextDocument(({ uri }) => {
    if (this.#byFile.delete(uri.fsPath)) this.#changed.fire();
  });
  readonly onDidChange = this.#changed.event;

  get(file: vscode.Uri, condition: string): ConditionResult | undefined {
    return this.#byFile.get(file.fsPath)?.get(condition);
  }

  record(file: vscode.Uri, results: readonly ConditionResult[]): void {
    const known = this.#byFile.get(file.fsPath) ?? new Map<string, ConditionResult>();
    for (const result of results) known.set(result.name, result);
    this.#byFile.set(file.fsPath, known);
    this.#changed.fire();
  }

  dispose(): void {
    this.#onSave.dispose();
    this.#changed.dispose();
  }
}
