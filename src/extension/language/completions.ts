import * as vscode from 'vscode';
import { type Completion, complete } from '../../core/config/editing/complete.ts';
import { expand } from '../../core/config/editing/snippets.ts';
import { plain } from '../text/plain.ts';
import { rangeOf, workspaceFolderOf } from './loop-documents.ts';

const ICONS: Record<Completion['kind'], vscode.CompletionItemKind> = {
  key: vscode.CompletionItemKind.Property,
  value: vscode.CompletionItemKind.Value,
  command: vscode.CompletionItemKind.Event,
  condition: vscode.CompletionItemKind.Keyword,
  recipe: vscode.CompletionItemKind.Snippet,
};

export function provideCompletionItems(
  document: vscode.TextDocument,
  position: vscode.Position,
  _: vscode.CancellationToken,
  { triggerCharacter }: vscode.CompletionContext,
): vscode.CompletionItem[] | undefined {
  // A space opens the list only at the start of an item.
  if (triggerCharacter && document.lineAt(position).text.trim() !== '-') return undefined;
  const folder = workspaceFolderOf(document) ?? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const found = complete(document.getText(), document.offsetAt(position), folder);
  return found?.items.map((completion, rank) => ({
    ...itemFor(completion),
    range: rangeOf(document, found),
    sortText: String(rank).padStart(4, '0'),
  }));
}

function itemFor({ label, kind, snippet, detail, documentation, leadsOn }: Completion): vscode.CompletionItem {
  const isSnippet = kind === 'condition' || kind === 'recipe';
  const description = isSnippet ? kind : detail && plain(detail, 60);
  const markdown = documentation ? new vscode.MarkdownString(documentation) : undefined;
  if (isSnippet) markdown?.appendCodeblock(expand(snippet).trimEnd(), 'yaml');
  return {
    label: { label, description },
    kind: ICONS[kind],
    insertText: new vscode.SnippetString(snippet),
    documentation: markdown,
    command: leadsOn ? { title: 'Suggest', command: 'editor.action.triggerSuggest' } : undefined,
  };
}
