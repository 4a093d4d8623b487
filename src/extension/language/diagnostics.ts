import * as vscode from 'vscode';
import type { Problem } from '../../core/config/problem.ts';
import { plain } from '../text/plain.ts';
import { isLoopDocument, parseDocument, rangeOf } from './loop-documents.ts';

/** Long enough that a word is not underlined while it is being typed. */
const PAUSE_MS = 250;

/** Keeps the errors and advice of every open loop file up to date. */
export function showProblems(): vscode.Disposable {
  const { workspace } = vscode;
  const collection = vscode.languages.createDiagnosticCollection('donewhen');
  let timer: NodeJS.Timeout | undefined;

  const refresh = () => {
    for (const document of workspace.textDocuments.filter(isLoopDocument)) {
      const { problems } = parseDocument(document);
      collection.set(
        document.uri,
        problems.map((problem) => diagnosticFor(document, problem)),
      );
    }
  };
  const refreshSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  };

  refresh();
  return vscode.Disposable.from(
    collection,
    { dispose: () => clearTimeout(timer) },
    workspace.onDidOpenTextDocument((document) => isLoopDocument(document) && refresh()),
    workspace.onDidChangeTextDocument(({ document }) => isLoopDocument(document) && refreshSoon()),
    // What was saved may be a loop's goal file, or the package.json with its scripts.
    workspace.onDidSaveTextDocument(refreshSoon),
    workspace.onDidCloseTextDocument(({ uri }) => collection.delete(uri)),
  );
}

/** Reads the text afresh, since a fix from before the last keystroke would land in the wrong place. */
export function provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
  return parseDocument(document).problems.flatMap((problem) => {
    const diagnostic = diagnosticFor(document, problem);
    const { start, end } = diagnostic.range;
    if (!problem.fix || range.end.line < start.line || range.start.line > end.line) return [];
    const action = new vscode.CodeAction(plain(problem.fix.title, 100), vscode.CodeActionKind.QuickFix);
    action.edit = new vscode.WorkspaceEdit();
    action.edit.replace(document.uri, rangeOf(document, problem.fix), problem.fix.text);
    action.diagnostics = [diagnostic];
    action.isPreferred = problem.severity === 'error';
    return [action];
  });
}

function diagnosticFor(document: vscode.TextDocument, problem: Problem): vscode.Diagnostic {
  const severity = vscode.DiagnosticSeverity[problem.severity === 'error' ? 'Error' : 'Warning'];
  const diagnostic = new vscode.Diagnostic(rangeOf(document, problem), problem.message, severity);
  diagnostic.source = 'Donewhen';
  return diagnostic;
}
