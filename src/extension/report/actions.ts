import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { PageAction } from '../../core/model/page.ts';
import { Refusal } from '../../core/model/refusal.ts';
import type { RunState } from '../../core/model/state.ts';
import { pathInRoot } from '../../core/process/path-in-root.ts';
import { act } from '../runs/actions.ts';
import type { RunRef } from '../runs/target.ts';
import { continuationOf } from './feed.ts';

/**
 * Does what a button on the page asks, and gives the run that the page is to show instead, if any. The page can name
 * only these actions, and only for its own run.
 */
export async function perform(request: PageAction, state: RunState): Promise<RunRef | undefined> {
  const { root, runId, continues } = state.info;
  const runAt = (other?: string | null) => (other ? { root, runId: other } : undefined);
  switch (request.action) {
    case 'open-file':
      return void (await openFile(state, request.path, request.line));
    case 'open-next':
      return runAt(continuationOf({ root, runId }));
    case 'open-previous':
      return runAt(continues);
    default:
      return act(request.action, { ...request, root, runId, reviewed: true });
  }
}

/** The path came from a test's output or a checker, so it is followed only as far as the repository reaches. */
async function openFile({ info, ending }: RunState, path: string, line?: number): Promise<void> {
  const top = (!ending && info.worktree) || info.root;
  const file = resolve(top, path);
  const outside = new Refusal('outside-root', `${path} is outside the repository, so the report does not open it.`);
  if (!pathInRoot(top, file)) throw outside;
  const real = await realpath(file).catch(() => null);
  if (real === null) throw new Refusal('no-file', `${path} is not there any more.`);
  if (!pathInRoot(await realpath(top), real)) throw outside;
  const at = line ? new vscode.Position(Math.max(line - 1, 0), 0) : undefined;
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), {
    selection: at && new vscode.Range(at, at),
  });
}
