import { tmpdir } from 'node:os';
import * as vscode from 'vscode';
import { Refusal } from '../../core/model/refusal.ts';
import { registerCommand } from '../commands/register.ts';
import { type LoopRef, pickLoop, workspaceLoops } from '../loops/target.ts';
import { callCli } from '../runner/command-line.ts';
import { runInTerminal } from '../runner/in-terminal.ts';
import type { Launcher } from '../runner/launcher.ts';
import type { RunRef } from '../runs/target.ts';
import type { RunTracker } from '../runs/tracker.ts';
import { pickFolder } from '../workspace/folders.ts';
import { requireTrust } from '../workspace/trust.ts';
import type { FollowUp } from './follow-up.ts';
import type { Question } from './until-tests-pass.ts';

/** The commands that start a run. */
export function registerStarting(launcher: Launcher, runs: RunTracker, memory: vscode.Memento): vscode.Disposable {
  const run =
    (...flags: string[]) =>
    (given?: unknown) =>
      runLoop(launcher, given, flags);
  const follow = (kind: FollowUp) => async (given?: unknown) =>
    (await import('./follow-up.ts')).followUp(kind, given, runs, launcher);
  const untilTestsPass = (ask?: Question) => async (given?: unknown) =>
    (await import('./until-tests-pass.ts')).runUntilTestsPass(launcher, memory, ask, given);

  return vscode.Disposable.from(
    registerCommand('runUntilTestsPass', untilTestsPass()),
    registerCommand('runWithGoal', untilTestsPass('goal')),
    registerCommand('configureTestLoop', untilTestsPass('choices')),
    registerCommand('loopUntilTestPasses', async (item?: vscode.TestItem) => {
      const folder = item?.uri && vscode.workspace.getWorkspaceFolder(item.uri)?.uri;
      if (!item)
        throw new Refusal('no-test', 'Choose this from the menu of a test, in the Test Explorer or the gutter.');
      return (await import('./until-tests-pass.ts')).runUntilTestsPass(launcher, memory, undefined, folder, item.label);
    }),
    registerCommand('runLoop', run()),
    registerCommand('runInWorktree', run('--worktree')),
    registerCommand('runOnIssue', async (given?: unknown) =>
      (await import('./issue.ts')).runOnIssue(launcher, memory, given),
    ),
    registerCommand('runInteractively', runInteractively),
    registerCommand('verify', async (given?: unknown) =>
      (await import('./verify.ts')).verifyChanges(launcher, memory, given),
    ),
    registerCommand('runSample', () => runSample(launcher)),
    registerCommand('testBrake', testBrake),
    registerCommand('continue', follow('continue')),
    registerCommand('replan', follow('replan')),
    registerCommand('answer', follow('answer')),
    registerCommand('allowAndContinue', follow('allow')),
    registerCommand('letOldFailuresStay', follow('unbroken')),
    registerCommand('accept', follow('accept')),
  );
}

async function runLoop(launcher: Launcher, given: unknown, flags: string[]): Promise<RunRef | undefined> {
  requireTrust();
  const loop = await pickLoop(given, 'Run which loop?');
  if (!loop) return undefined;
  try {
    return await launcher.launch(['run', loop.file, ...flags], loop.folder);
  } catch (error) {
    // The file shows each mistake in its place, with a fix.
    if (error instanceof Refusal && error.code === 'bad-loop')
      vscode.commands.executeCommand('vscode.open', vscode.Uri.file(loop.file));
    throw error;
  }
}

async function runInteractively(given?: unknown): Promise<void> {
  const loop = await pickLoopOrFolder(given, 'Run which loop in Claude Code?');
  if (loop)
    await runInTerminal('Claude Code', ['run', ...(loop.file ? [loop.file] : []), '--interactive'], loop.folder);
}

async function testBrake(given?: unknown): Promise<void> {
  const loop = await pickLoopOrFolder(given, 'Test the caps of which loop?');
  if (!loop) return;
  const makers = [
    {
      label: 'With a scripted maker',
      detail: 'Free. Checks that each cap stops a script that never finishes.',
      flags: [],
    },
    { label: 'With the real agent', detail: 'Spends real money, under a small ceiling.', flags: ['--agent'] },
  ];
  const maker = await vscode.window.showQuickPick(makers, {
    title: 'Test the Brake',
    placeHolder: 'None of your files is changed',
  });
  if (maker)
    await runInTerminal(
      'Test the Brake',
      ['brake-test', ...(loop.file ? [loop.file] : []), ...maker.flags],
      loop.folder,
    );
}

async function runSample(launcher: Launcher): Promise<void> {
  const folder = (await callCli(['sample', '--no-run'], tmpdir())).trim();
  await launcher.launch(['run', 'sample'], folder);
}

/** For the verbs that, in a workspace with no loop file, fall back on the test command and the default caps. */
async function pickLoopOrFolder(
  given: unknown,
  question: string,
): Promise<(Partial<LoopRef> & { folder: string }) | undefined> {
  requireTrust();
  if (given || workspaceLoops().length > 0) return pickLoop(given, question);
  const folder = await pickFolder();
  return folder ? { folder } : undefined;
}
