import * as vscode from 'vscode';
import { conditionOffsets } from '../../core/config/editing/cursor.ts';
import { MOST_CONDITIONS } from '../../core/config/schema.ts';
import type { ConditionResult } from '../../core/model/check.ts';
import type { CheckResults } from '../checks/results.ts';
import { folderOfLoop } from '../loops/target.ts';
import { plain } from '../text/plain.ts';
import { parseDocument, rangeOf } from './loop-documents.ts';

const STATUS: Record<ConditionResult['status'], string> = {
  holds: '$(pass)\u00a0Holds',
  fails: '$(error)\u00a0Fails',
  deferred: '$(circle-large-outline)\u00a0Not checked',
  error: '$(warning)\u00a0Could not be checked',
};

export function lensProvider(results: CheckResults): vscode.CodeLensProvider {
  return { onDidChangeCodeLenses: results.onDidChange, provideCodeLenses: (document) => lensesFor(document, results) };
}

function lensesFor(document: vscode.TextDocument, results: CheckResults): vscode.CodeLens[] {
  const { uri } = document;
  const lens = (offset: number, title: string, command = '', ...rest: string[]) =>
    new vscode.CodeLens(rangeOf(document, { start: offset, end: offset }), {
      title,
      command,
      arguments: [uri, ...rest],
    });

  const { loop } = parseDocument(document);
  const folder = folderOfLoop(uri.fsPath);
  const offsets = conditionOffsets(document.getText()).slice(0, MOST_CONDITIONS);
  const lines = offsets.map((offset) => document.positionAt(offset).line);
  const onConditions = offsets.flatMap((offset, index) => {
    const condition = loop?.done[index];
    // While the file has an error the lens does nothing, but it stays so that the text does not jump.
    if (!condition) return [lens(offset, 'Check')];
    const { name } = condition;
    const sharesLine = [lines[index - 1], lines[index + 1]].includes(lines[index]);
    const check = lens(offset, sharesLine ? `Check ${plain(name, 30)}` : 'Check', 'donewhen.checkConditions', name);
    const result = folder && results.get(folder, condition);
    return result ? [check, lens(offset, `${STATUS[result.status]}: ${plain(result.summary, 100)}`)] : [check];
  });
  return [
    lens(0, '$(play)\u00a0Run Loop', 'donewhen.runLoop'),
    lens(0, 'Check Conditions', 'donewhen.checkConditions'),
    ...onConditions,
  ];
}
