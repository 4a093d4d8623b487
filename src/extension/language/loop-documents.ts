import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { LOOPS_FOLDER, loopNameOf, personalLoopsFolder } from '../../core/config/files.ts';
import { type ParsedLoop, parseLoop } from '../../core/config/parse.ts';
import type { TextRange } from '../../core/config/problem.ts';

const FILE_NAME = '*.{[yY][aA][mM][lL],[yY][mM][lL]}';

/** By place and not by language, so that other YAML files are left alone. */
export const LOOP_FILES: vscode.DocumentSelector = [
  { scheme: 'file', pattern: `**/${LOOPS_FOLDER}/${FILE_NAME}` },
  { scheme: 'file', pattern: new vscode.RelativePattern(vscode.Uri.file(personalLoopsFolder()), FILE_NAME) },
];

export function isLoopDocument(document: vscode.TextDocument): boolean {
  return vscode.languages.match(LOOP_FILES, document) > 0;
}

/** Where the loop's commands run. A personal loop belongs to no folder. */
export function workspaceFolderOf({ uri }: vscode.TextDocument): string | undefined {
  const parent = dirname(uri.fsPath);
  return basename(parent) === LOOPS_FOLDER ? dirname(parent) : undefined;
}

export function rangeOf(document: vscode.TextDocument, { start, end }: TextRange): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

/** The loop as it stands in the editor, saved or not. */
export function parseDocument(document: vscode.TextDocument): ParsedLoop {
  const file = document.uri.fsPath;
  return parseLoop(document.getText(), { name: loopNameOf(file), file, folder: workspaceFolderOf(document) });
}
