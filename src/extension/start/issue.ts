import * as vscode from 'vscode';
import { listOpenIssues } from '../../core/features/pull-requests/issues.ts';
import { Refusal } from '../../core/model/refusal.ts';
import type { Launcher } from '../runner/launcher.ts';
import { plain } from '../text/plain.ts';
import { pickFolder } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';
import { askWhatMustHold } from './verify.ts';

const TITLE = 'Run Loop on an Issue';

const LANDINGS = [
  { label: 'Open a pull request', detail: 'It is marked ready once its checks pass.', flags: ['--land=pr'] },
  { label: 'Open a pull request, and merge it', detail: 'If its checks pass.', flags: ['--land=pr', '--merge'] },
  { label: 'Put it on a local branch', detail: 'Nothing is pushed.', flags: ['--land=branch'] },
];

export async function runOnIssue(launcher: Launcher, memory: vscode.Memento, given?: unknown): Promise<void> {
  requireTrust();
  const folder = await pickFolder(given);
  if (!folder) return;
  const progress = { location: vscode.ProgressLocation.Window, title: 'Reading the open issues' };
  const issues = await vscode.window.withProgress(progress, () => listOpenIssues(folder));
  if (issues.length === 0) throw new Refusal('no-issue', 'This repository has no open issue.');

  const choices = issues.map(({ number, title }) => ({ label: plain(title), description: `#${number}`, number }));
  const options = { title: TITLE, placeHolder: 'Which issue?', matchOnDescription: true };
  const issue = await vscode.window.showQuickPick(choices, options);
  const conditions = issue && (await askWhatMustHold(folder, TITLE, memory));
  if (!issue || !conditions) return;
  const landing = await vscode.window.showQuickPick(LANDINGS, {
    title: TITLE,
    placeHolder: 'Where should the result go?',
  });
  if (landing) await launcher.launch(['run', ...conditions, `--issue=${issue.number}`, ...landing.flags], folder);
}
