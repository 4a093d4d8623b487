import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { PageAction } from '../../core/model/page.ts';
import { Refusal } from '../../core/model/refusal.ts';
import type { RunState } from '../../core/model/state.ts';
import { isInside } from '../workspace/documents.ts';
import { nextRunId } from './feed.ts';

const COMMANDS = {
  continue: 'continue',
  replan: 'replan',
  answer: 'answer',
  allow: 'allowAndContinue',
  accept: 'accept',
  'restore-originals': 'restoreOriginals',
  cancel: 'cancel',
  pause: 'pause',
  resume: 'resume',
  note: 'sendNote',
  export: 'exportReport',
  restore: 'restore',
  'open-changes': 'openChanges',
};

/** Does what a button on the page asks. The page can name only these actions, and only for its own run. */
export async function perform(request: PageAction, state: RunState): Promise<void> {
  const { root, runId, continues } = state.info;
  const execute = (name: string, more: object) =>
    vscode.commands.executeCommand(`donewhen.${name}`, { root, runId, ...more });
  switch (request.action) {
    case 'open-file':
      return openFile(state, request.path, request.line);
    case 'open-next':
    case 'open-previous': {
      const other = request.action === 'open-next' ? nextRunId({ root, runId }) : continues;
      if (other) await execute('openReport', { runId: other });
      return;
    }
    case 'open-changes':
    case 'restore':
      return void (await execute(COMMANDS[request.action], { turn: request.turn, path: request.path }));
    default:
      await execute(COMMANDS[request.action], {});
  }
}

/** The path came from a test's output or a checker, so it is followed only as far as the repository reaches. */
async function openFile({ info, ending }: RunState, path: string, line?: number): Promise<void> {
  const top = (!ending && info.worktree) || info.root;
  const file = resolve(top, path);
  const outside = new Refusal('outside-root', `${path} is outside the repository, so the report does not open it.`);
  if (!isInside(top, file)) throw outside;
  const real = await realpath(file).catch(() => null);
  if (real === null) throw new Refusal('no-file', `${path} is not there any more.`);
  if (!isInside(await realpath(top), real)) throw outside;
  const at = line ? new vscode.Position(Math.max(line - 1, 0), 0) : undefined;
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), {
    selection: at && new vscode.Range(at, at),
  });
}
