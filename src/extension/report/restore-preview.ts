import * as vscode from 'vscode';
import { type RestoreOptions, type RestorePlan, WHY_LEFT } from '../../core/features/restore.ts';
import { plural } from '../../core/model/format.ts';
import { plain } from '../text/plain.ts';
import { showChanges } from './changes.ts';

const RESTORE = 'Restore';
const SHOW_DIFF = 'Show Diff';
const MINE_TOO = 'Include My Files';
const VERBS = { overwrite: 'Overwrite', create: 'Bring back', delete: 'Delete' };
const MOST_LISTED = 10;
const LIMITS =
  'This can be undone. Snapshots do not record ignored or very large files, commits, or anything outside the folder, such as a database.';

/** Shows what a restore would do, and gives the plan if the person agrees to it. */
export async function confirmRestore(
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

export function describeLeft(left: RestorePlan['left'], most: number): string[] {
  return firstOf(left, most, ({ path, why }) => `${plain(path)} stays as it is: ${WHY_LEFT[why]}.`);
}

function firstOf<T>(files: T[], most: number, describe: (file: T) => string): string[] {
  const more = files.length - most;
  return [...files.slice(0, most).map(describe), ...(more > 0 ? [`And ${plural(more, 'more file')}.`] : [])];
}
