import * as vscode from 'vscode';
import { recordedRun } from '../../core/features/report/details.ts';
import {
  describeRescued,
  IN_DOUBT,
  leavesTheirs,
  NOT_RESTORED,
  type RestoreOptions,
  type RestorePlan,
  WHY_LEFT,
} from '../../core/features/restore/plan.ts';
import { applyRestore, planRestore } from '../../core/features/restore/restore.ts';
import { lastRestored } from '../../core/features/restore/undo.ts';
import { changedOriginals } from '../../core/model/check.ts';
import { plural } from '../../core/model/format.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { describeTurn } from '../../core/model/report.ts';
import { lastCheck } from '../../core/model/state.ts';
import type { RunPart, RunRef } from '../runs/target.ts';
import { plain } from '../text/plain.ts';
import { requireTrust } from '../workspace/trust.ts';
import { showChanges } from './changes.ts';

const RESTORE = 'Restore';
const UNDO = 'Undo';
const SHOW_ALL = 'List All Files';
const SHOW_DIFF = 'Show Diff';
const MINE_TOO = 'Include My Files';
const VERBS = { overwrite: 'Overwrite', create: 'Bring back', delete: 'Delete' };
const MOST_LISTED = 10;

const restored = new vscode.EventEmitter<void>();
/** A restore is in no journal, and may change what History and a report offer. */
export const onDidRestore = restored.event;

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
  const result = await applyRestore(plan);
  restored.fire();
  const { written, skipped, rescued } = result;
  const isUndo = plan.target === 'undo';
  const done = `${isUndo ? 'Put back' : 'Restored'} ${plural(written.length, 'file')}.`;
  const message = plain([done, ...describeLeft([...plan.left, ...skipped], 3), ...describeRescued(result)].join(' '));
  const buttons = isUndo || written.length === 0 ? [] : [UNDO];
  const show = skipped.length > 0 || rescued ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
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

/** Shows what a restore would do, and gives the plan if the person agrees to it. */
async function confirmRestore(
  question: string,
  makePlan: (options: RestoreOptions) => Promise<RestorePlan>,
  options: RestoreOptions = {},
): Promise<RestorePlan | undefined> {
  const plan = await makePlan(options);
  const { changes, left } = plan;
  const isUndo = plan.target === 'undo';
  // An undo that can write nothing still copies out the earlier versions, and clears the way to the restore before it.
  const agree = isUndo ? UNDO : RESTORE;
  const buttons = [
    ...(changes.length > 0 || isUndo ? [agree] : []),
    ...(changes.some(({ isIgnored }) => !isIgnored) ? [SHOW_DIFF] : []),
    ...(Math.max(changes.length, left.length) > MOST_LISTED ? [SHOW_ALL] : []),
    ...(leavesTheirs(plan) ? [MINE_TOO] : []),
  ];
  if (buttons.length === 0) {
    const why = left.length > 0 ? describeLeft(left, 3).join(' ') : 'The files are already as they were then.';
    void vscode.window.showInformationMessage(plain(`There is nothing to restore. ${why}`));
    return undefined;
  }

  const notes = isUndo ? [] : [`This can be undone. ${NOT_RESTORED}`];
  const detail = [describeChanges(changes, MOST_LISTED), describeLeft(left, MOST_LISTED), notes]
    .map((lines) => lines.join('\n'))
    .filter(Boolean);
  let choice = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail: detail.join('\n\n') },
    ...buttons,
  );
  if (choice === MINE_TOO) return confirmRestore(question, makePlan, { includeTheirs: true });
  if (choice === SHOW_DIFF) {
    const shown = changes.filter(({ isIgnored }) => !isIgnored);
    await showChanges(
      plan.root,
      'Restore preview',
      shown.map(({ path, expected, next }) => ({ path, before: expected, after: next })),
    );
  }
  if (choice === SHOW_ALL) {
    const content = [...describeChanges(changes, Infinity), ...describeLeft(left, Infinity)].join('\n');
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
  }
  // Not modal this time, which would keep the person from reading.
  if (choice === SHOW_DIFF || choice === SHOW_ALL) choice = await vscode.window.showWarningMessage(question, agree);
  return choice === agree ? plan : undefined;
}

/** Those in doubt come first, so that a long list hides none of them behind the maker's. */
function describeChanges(changes: RestorePlan['changes'], most: number): string[] {
  const doubtsFirst = changes.toSorted((a, b) => Number(b.inDoubt ?? false) - Number(a.inDoubt ?? false));
  return firstOf(
    doubtsFirst,
    most,
    ({ action, path, inDoubt }) => `${VERBS[action]} ${plain(path)}${inDoubt ? ` (${IN_DOUBT})` : ''}`,
  );
}

function describeLeft(left: RestorePlan['left'], most: number): string[] {
  return firstOf(left, most, ({ path, why }) => `${plain(path)} stays as it is: ${WHY_LEFT[why]}.`);
}

function firstOf<T>(files: T[], most: number, describe: (file: T) => string): string[] {
  const more = files.length - most;
  return [...files.slice(0, most).map(describe), ...(more > 0 ? [`And ${plural(more, 'more file')}.`] : [])];
}
