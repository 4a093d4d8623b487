import * as vscode from 'vscode';
import { disableSchedule, enabledSchedules } from '../../core/features/schedules/enabled.ts';
import { registerCommand } from '../commands/register.ts';
import { type LoopRef, pickLoop, placeOf } from '../loops/target.ts';
import { plain } from '../text/plain.ts';
import { workspaceFolders } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';
import { keepSchedules } from './timer.ts';

export function registerSchedules(): vscode.Disposable {
  return vscode.Disposable.from(
    keepSchedules(),
    registerCommand('enableSchedule', enable),
    registerCommand('disableSchedule', disable),
  );
}

async function enable(given?: unknown): Promise<void> {
  requireTrust();
  const ref = await pickLoop(given, 'Which loop is to run on its schedule?');
  if (!ref) return;
  const { loadLoop } = await import('../../core/config/load.ts');
  const { describeSchedule, enableSchedule } = await import('../../core/features/schedules/enable.ts');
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
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which schedule is to stop?' }))?.ref;
}
