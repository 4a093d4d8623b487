import * as vscode from 'vscode';
import { dueSchedules } from '../../core/features/schedules/enabled.ts';
import { showFailure } from '../commands/failure.ts';
import { commandLine, failureOf } from '../runner/command-line.ts';
import { startDetached } from '../runner/detached.ts';
import { plain } from '../text/plain.ts';
import { workspaceFolders } from '../workspace/folders.ts';

const LOOK_EVERY_MS = 10_000;

/** Starts `schedule --once` in each folder where something is due. That settles which window's firing counts. */
export function keepSchedules(): vscode.Disposable {
  const busy = new Set<string>();
  const told = new Set<string>();
  // A schedule that cannot start says so at every firing, and once is enough.
  const isNew = (message: string) => !told.has(message) && Boolean(told.add(message));

  async function fireIn(folder: string): Promise<void> {
    const exit = await startDetached(commandLine(['schedule', '--once', '--json'], folder));
    const lines = exit.stdout.match(/^\{"type":"schedule\.fired".*\}$/gm) ?? [];
    if (lines.length === 0 && exit.exitCode !== 0) throw failureOf(exit);
    for (const { loop, result, summary } of lines.map((line) => JSON.parse(line))) {
      const message = plain(`The schedule of ${loop} did not fire. ${summary}`);
      if (result === 'refused' && isNew(message)) void vscode.window.showWarningMessage(message);
    }
  }

  const timer = setInterval(() => {
    if (!vscode.workspace.isTrusted) return;
    for (const folder of workspaceFolders()) {
      if (busy.has(folder) || dueSchedules(folder).length === 0) continue;
      busy.add(folder);
      fireIn(folder)
        .catch((error) => (isNew(String(error)) ? showFailure(error) : undefined))
        .finally(() => busy.delete(folder));
    }
  }, LOOK_EVERY_MS);
  return new vscode.Disposable(() => clearInterval(timer));
}
