import * as vscode from 'vscode';
import { loadLoop } from '../../core/config/load.ts';
import { describeSchedule, enableSchedule } from '../../core/features/schedules/enable.ts';
import { disableSchedule, dueSchedules, enabledSchedules } from '../../core/features/schedules/enabled.ts';
import { registerCommand, showFailure } from '../commands/register.ts';
import { type LoopRef, pickLoop, placeOf } from '../loops/target.ts';
import { commandLine, failureOf } from '../runner/command-line.ts';
import { startDetached } from '../runner/detached.ts';
import { plain } from '../text/plain.ts';
import { workspaceFolders } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';

const LOOK_EVERY_MS = 10_000;

export function registerSchedules(): vscode.Disposable {
  return vscode.Disposable.from(
    keepSchedules(),
    registerCommand('enableSchedule', enable),
    registerCommand('disableSchedule', disable),
  );
}

async function enable(given?: unknown): Promise<void> {
  requireTrust();
  const ref = await pickLoop(given, 'Enable the schedule of which loop?');
  if (!ref) return;
  await vscode.workspace.save(vscode.Uri.file(ref.file));
  const loop = await loadLoop(ref.folder, ref.file);

  const question = plain(`Let ${loop.name} run unattended on this machine?`);
  const detail = describeSchedule(ref.folder, loop);
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Enable'))) return;
  const firstAt = new Date(enableSchedule(ref.folder, loop).nextAt).toLocaleString();
  void vscode.commands.executeCommand('donewhen.refresh');
  void vscode.window.showInformationMessage(plain(`${loop.name} is first due at ${firstAt}.`));
}

async function disable(given?: unknown): Promise<void> {
  const ref = given ? await pickLoop(given, 'Which loop?') : await pickEnabled();
  if (!ref) return;
  disableSchedule(ref);
  void vscode.commands.executeCommand('donewhen.refresh');
  void vscode.window.showInformationMessage(plain(`The schedule of ${ref.name} is disabled.`));
}

async function pickEnabled(): Promise<LoopRef | undefined> {
  const enabled = workspaceFolders().flatMap(enabledSchedules);
  if (enabled.length === 0) void vscode.window.showInformationMessage('No schedule is enabled here.');
  if (enabled.length <= 1) return enabled[0];
  const items = enabled.map((ref) => ({
    label: plain(ref.name),
    description: [ref.cron, ...placeOf(ref)].join(' · '),
    ref,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Disable which schedule?' }))?.ref;
}

/** Starts `schedule --once` in each folder where something is due. That settles which window's firing counts. */
function keepSchedules(): vscode.Disposable {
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
