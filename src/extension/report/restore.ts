import * as vscode from 'vscode';
import { recordedRun } from '../../core/features/report/details.ts';
import {
  applyRestore,
  lastRestored,
  planRestore,
  type RestoreOptions,
  type RestorePlan,
  WHY_LEFT,
} from '../../core/features/restore.ts';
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
const SHOW_DIFF = 'Show Diff';
const MINE_TOO = 'Include My Files';
const VERBS = { overwrite: 'Overwrite', create: 'Bring back', delete: 'Delete' };
const MOST_LISTED = 10;
const LIMITS =
  'This can be undone. Snapshots do not record ignored or very large files, commits, or anything outside the folder, such as a database.';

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

/** Shows what a restore would do, and gives the plan if the person agrees to it. */
async function confirmRestore(
  question: string,
  makePlan: (options: RestoreOptions) => Promise<RestorePlan>,
  options: RestoreOptions = {},
): Promise<RestorePlan | undefined> {
  const plan = await makePlan(options);
  const { changes, left } = plan;
  const buttons = [
    ...(changes.length > 0 ? [RESTORE, SHOW_DIFF] : []),
    ...(left.some(({ why }) => why === 'theirs') ? [MINE_TOO] : []),
  ];
  if (buttons.length === 0) {
    const why = left.length > 0 ? describeLeft(left, 3).join(' ') : 'The files are already as they were then.';
    void vscode.window.showInformationMessage(plain(`There is nothing to restore. ${why}`));
    return undefined;
  }

  const writes = firstOf(changes, MOST_LISTED, ({ action, path }) => `${VERBS[action]} ${plain(path)}`);
  const detail = [writes, describeLeft(left, MOST_LISTED), [LIMITS]].map((lines) => lines.join('\n')).filter(Boolean);
  let choice = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail: detail.join('\n\n') },
    ...buttons,
  );
  if (choice === MINE_TOO) return confirmRestore(question, makePlan, { includeTheirs: true });
  if (choice === SHOW_DIFF) {
    const sides = changes.map(({ path, expected, next }) => ({ path, before: expected, after: next }));
    await showChanges(plan.root, 'Restore preview', sides);
    // Not modal this time, which would keep the person from reading the diff.
    choice = await vscode.window.showWarningMessage(question, RESTORE);
  }
  return choice === RESTORE ? plan : undefined;
}

function describeLeft(left: RestorePlan['left'], most: number): string[] {
  return firstOf(left, most, ({ path, why }) => `${plain(path)} stays as it is: ${WHY_LEFT[why]}.`);
}

function firstOf<T>(files: T[], most: number, describe: (file: T) => string): string[] {
  const more = files.length - most;
  return [...files.slice(0, most).map(describe), ...(more > 0 ? [`And ${plural(more, 'more file')}.`] : [])];
}
