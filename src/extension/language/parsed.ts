import type * as vscode from 'vscode';
import { loopNameOf } from '../../core/config/files.ts';
import { type ParsedLoop, parseLoop } from '../../core/config/parse.ts';
import { folderOf } from './loop-documents.ts';

/** The loop as it stands in the editor, saved or not. */
export function parseDocument(document: vscode.TextDocument): ParsedLoop {
  const file = document.uri.fsPath;
  return parseLoop(document.getText(), { name: loopNameOf(file), file, folder: folderOf(document) });
}
