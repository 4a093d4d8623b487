import * as vscode from 'vscode';
import type { RunPart, RunRef } from './target.ts';

const COMMANDS = {
  continue: 'continue',
  replan: 'replan',
  answer: 'answer',
  allow: 'allowAndContinue',
  unbroken: 'letOldFailuresStay',
  accept: 'accept',
  'restore-originals': 'restoreOriginals',
  cancel: 'cancel',
  pause: 'pause',
  resume: 'resume',
  note: 'sendNote',
  export: 'exportReport',
  restore: 'restore',
  'open-changes': 'openChanges',
  'open-report': 'openReport',
  'show-terminal': 'showTerminal',
};

/** What can be done to a run, from a notification, a menu, a link or the report. */
export type RunAction = keyof typeof COMMANDS;

/** Gives the run that the action started, if it started one. */
export async function act(action: RunAction, part: RunPart): Promise<RunRef | undefined> {
  const { command, arguments: args = [] } = commandFor(action, part);
  return vscode.commands.executeCommand(command, ...args);
}

/** The same, for a row to run when it is clicked. */
export function commandFor(action: RunAction, { root, runId, turn, path, reviewed }: RunPart): vscode.Command {
  return { title: action, command: `donewhen.${COMMANDS[action]}`, arguments: [{ root, runId, turn, path, reviewed }] };
}
