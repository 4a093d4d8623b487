import { join } from 'node:path';
import * as vscode from 'vscode';
import { readLoopFile } from '../../core/config/load.ts';
import { type Check, type ConditionResult, isUnmet } from '../../core/model/check.ts';
import { plural } from '../../core/model/format.ts';
import { type LoopRef, pickLoop } from '../loops/target.ts';
import { callCli } from '../runner/command-line.ts';
import { plain } from '../text/plain.ts';
import { requireTrust } from '../workspace/trust.ts';
import type { CheckResults } from './results.ts';

type LoggedCheck = Check & { logFolder: string };

/** Evaluates a loop's conditions once, or just the named one, with no maker. */
export async function checkConditions(results: CheckResults, given?: unknown, name?: unknown): Promise<void> {
  requireTrust();
  const loop = await pickLoop(given, 'Check the conditions of which loop?');
  if (!loop) return;
  // A tree passes its node, which names the condition itself, and then its selection.
  const only = typeof name === 'string' ? name : (given as { condition?: string } | undefined)?.condition;
  await vscode.workspace.saveAll(false);
  const conditions = (await readLoopFile(loop.folder, loop.file)).loop?.done ?? [];
  const check = await checkWithProgress(loop, only);
  if (!check) return;
  results.record(loop.folder, conditions, check.conditions);
  announce(loop, check, only);
}

function checkWithProgress(loop: LoopRef, only?: string): Thenable<LoggedCheck | undefined> {
  const title = plain(`Checking ${only ?? loop.name}`);
  const progress = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(progress, async (_, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    const args = ['check', loop.file, '--json', ...(only ? [`--only=${only}`] : [])];
    try {
      return JSON.parse(await callCli(args, loop.folder, cancel.signal));
    } catch (error) {
      if (cancel.signal.aborted) return undefined;
      throw error;
    }
  });
}

async function announce(loop: LoopRef, check: LoggedCheck, only?: string): Promise<void> {
  const { holds, conditions, logFolder } = check;
  const subject = conditions.find(isUnmet) ?? conditions[0];
  const held = conditions.filter(({ status }) => status === 'holds').length;
  const tally = only || conditions.length === 1 ? '' : `${held} of ${plural(conditions.length, 'condition')} met. `;
  const finding = check.findings.find(({ blocks }) => blocks)?.message ?? '';
  const message = plain(`${loop.name}: ${tally}${subject && !(holds && tally) ? describe(subject) : ''} ${finding}`);
  if (holds) return void vscode.window.showInformationMessage(message);

  const chosen = await vscode.window.showWarningMessage(message, ...(subject?.log ? ['Show Output'] : []));
  if (chosen && subject?.log) await vscode.window.showTextDocument(vscode.Uri.file(join(logFolder, subject.log)));
}

function describe({ name, status, summary }: ConditionResult): string {
  const verb = { holds: 'holds', fails: 'fails', error: 'could not be checked', deferred: 'is only checked in a run' }[
    status
  ];
  return `${name} ${verb} (${summary}).`;
}
