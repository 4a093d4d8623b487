import * as vscode from 'vscode';
import { explainKeyAt } from '../../core/config/editing/hover.ts';
import type { CheckResults } from '../checks/results.ts';
import { provideCompletionItems } from './completions.ts';
import { provideCodeActions, showProblems } from './diagnostics.ts';
import { lensProvider } from './lenses.ts';
import { LOOP_FILES, rangeOf } from './loop-documents.ts';

export function registerLanguageFeatures(results: CheckResults): vscode.Disposable {
  const { languages, CodeActionKind } = vscode;
  return vscode.Disposable.from(
    showProblems(),
    languages.registerCodeActionsProvider(
      LOOP_FILES,
      { provideCodeActions },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
    languages.registerCompletionItemProvider(LOOP_FILES, { provideCompletionItems }, ' '),
    languages.registerHoverProvider(LOOP_FILES, { provideHover }),
    languages.registerCodeLensProvider(LOOP_FILES, lensProvider(results)),
  );
}

function provideHover(document: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined {
  const found = explainKeyAt(document.getText(), document.offsetAt(position));
  return found && new vscode.Hover(new vscode.MarkdownString(found.markdown), rangeOf(document, found));
}
