import * as vscode from 'vscode';
import { Refusal } from '../../core/model/refusal.ts';
import { type Message, sendMessage } from '../../core/store/inbox.ts';
import { isRunLive } from '../../core/store/lock.ts';
import { runFolder } from '../../core/store/paths.ts';
import { registerCommand } from '../commands/register.ts';
import { requireTrust } from '../workspace/trust.ts';
import { pickRun, type RunRef } from './target.ts';
import type { RunTracker } from './tracker.ts';

const MESSAGE_MS = 5000;

/** Cancel, Pause, Resume and Send Note. The two that only hold a run back work in Restricted Mode too. */
export function registerSteering(runs: RunTracker): vscode.Disposable {
  const pickLive = (given: unknown, question: string, paused?: boolean) =>
    pickRun(
      given,
      () =>
        runs.history().filter(({ runId, live }) => live && (paused === undefined || paused === runs.isPaused(runId))),
      { question, none: paused ? 'No loop is paused.' : 'No loop is running.' },
    );

  return vscode.Disposable.from(
    registerCommand('cancel', async (given?: unknown) => {
      send(await pickLive(given, 'Cancel which run?'), { type: 'cancel' });
    }),
    registerCommand('pause', async (given?: unknown) => {
      send(await pickLive(given, 'Pause which run?', false), { type: 'pause' }, 'The run pauses after this turn');
    }),
    registerCommand('resume', async (given?: unknown) => {
      requireTrust();
      send(await pickLive(given, 'Resume which run?', true), { type: 'resume' });
    }),
    registerCommand('sendNote', async (given?: unknown) => {
      requireTrust();
      const run = await pickLive(given, 'Send a note to which run?');
      if (!run) return;
      const prompt = 'The maker reads it at the start of its next turn.';
      const text = (await vscode.window.showInputBox({ title: 'Send Note', prompt, ignoreFocusOut: true }))?.trim();
      if (text) send(run, { type: 'note', text });
    }),
  );
}

function send(run: RunRef | undefined, message: Message, confirmation?: string): void {
  if (!run) return;
  if (!isRunLive(run.root, run.runId)) throw new Refusal('not-running', 'That run has already ended.');
  sendMessage(runFolder(run.root, run.runId), message);
  if (confirmation) vscode.window.setStatusBarMessage(confirmation, MESSAGE_MS);
}

/** Keeps the palette to the commands that have something to act on. */
export function publishContextKeys(runs: RunTracker): vscode.Disposable {
  const publish = () => {
    vscode.commands.executeCommand('setContext', 'donewhen.hasLiveRun', runs.live.length > 0);
    vscode.commands.executeCommand('setContext', 'donewhen.hasRuns', runs.history(1).length > 0);
  };
  publish();
  return runs.onDidChangeList(publish);
}
