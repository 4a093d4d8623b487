import * as vscode from 'vscode';
import { conditionOffsets } from '../../core/loop/editing/landmarks.ts';
import type { ConditionResult } from '../../core/model/check.ts';
import type { CheckResults } from '../checks/results.ts';
import { plain } from '../text/plain.ts';
import { rangeOf } from './loop-documents.ts';
import { parseDocument } from './parsed.ts';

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

  // These stay through a half-typed line, so that the text does not jump.
  const onLoop = [
    lens(0, '$(play)\u00a0Run Loop', 'donewhen.runLoop'),
    lens(0, 'Check Conditions', 'donewhen.checkConditions'),
  ];
  const { loop } = parseDocument(document);
  const places = loop ? conditionOffsets(document.getText(), loop) : [];
  const onConditions = places.flatMap(({ name, offset }, index) => {
    const sharesLine = places.some((other, at) => at !== index && lineOf(other.offset) === lineOf(offset));
    const check = lens(offset, sharesLine ? `Check ${plain(name, 30)}` : 'Check', 'donewhen.checkConditions', name);
    const result = results.get(uri, name);
    return result ? [check, lens(offset, `${STATUS[result.status]}: ${plain(result.summary, 100)}`)] : [check];
  });
  return [...onLoop, ...onConditions];

  function lineOf(offset: number): number {
    return document.positionAt(offset).line;
  }
}
