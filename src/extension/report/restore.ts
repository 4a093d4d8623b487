import * as vscode from 'vscode';
import { recordedRun } from '../../core/features/report/details.ts';
import { applyRestore, lastRestored, planRestore, type RestorePlan } from '../../core/features/restore.ts';
import { changedOriginals } from '../../core/model/check.ts';
import { plural } from '../../core/model/format.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { describeTurn } from '../../core/model/report.ts';
import { lastCheck } from '../../core/model/state.ts';
import type { RunPart, RunRef } from '../runs/target.ts';
import { plain } from '../text/plain.ts';
import { requireTrust } from '../workspace/trust.ts';
import { confirmRestore, describeLeft } from './restore-preview.ts';

export async function restoreTurn({ root, runId, turn: given }: RunPart): Promise<void> {
  requireTrust();
  const turn = given ?? (await pickTurn({ root, runId }));
  if (turn === undefined) return;
  const when = turn === 0 ? 'the start of the run' : `the end of turn ${turn}`;
  const plan = await confirmRestore(`Restore the files to ${when}?`, (options) =>
    planRestore(root, runId, turn, options),
  );
  if (plan) await carryOut(plan);
}

/** Takes back the latest restore from any of these runs. */
export async function undoRestore(runs: RunRef[]): Promise<void> {
  requireTrust();
  const run = lastRestored(runs);
  if (!run) throw new Refusal('no-restore', 'Nothing has been restored, so there is nothing to undo.');
  const plan = await confirmRestore('Undo the last restore?', () => planRestore(run.root, run.runId, 'undo'));
  if (plan) await carryOut(plan);
}

/** The plan is applied here rather than by the command line, so that what is written is what was previewed. */
async function carryOut(plan: RestorePlan): Promise<void> {
  const { written, skipped } = await applyRestore(plan);
  const isUndo = plan.target === 'undo';
  const done = `${isUndo ? 'Put back' : 'Restored'} ${plural(written.length, 'file')}.`;
  const message = plain([done, ...describeLeft([...plan.left, ...skipped], 3)].join(' '));
  const buttons = isUndo || written.length === 0 ? [] : ['Undo'];
  const show = skipped.length > 0 ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  if (await show(message, ...buttons)) await carryOut(await planRestore(plan.root, plan.runId, 'undo'));
}

async function pickTurn({ root, runId }: RunRef): Promise<number | undefined> {
  const state = recordedRun(root, runId);
  const items = [
    { label: 'Start', description: 'Before the maker changed anything', turn: 0 },
    ...state.turns.map((turn) => ({
      label: `Turn ${turn.number}`,
      description: plain(describeTurn(state, turn)),
      turn: turn.number,
    })),
  ];
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Restore the files to which point?' }))?.turn;
}

export async function restoreOriginals({ root, runId }: RunRef): Promise<void> {
  requireTrust();
  const paths = changedOriginals(lastCheck(recordedRun(root, runId)));
  if (paths.length === 0) throw new Refusal('no-test-change', 'This run left no changed tests to put back.');
  const plan = await confirmRestore('Put the original tests back?', (options) =>
    planRestore(root, runId, 'origin', { ...options, paths }),
  );
  if (plan) await carryOut(plan);
}
