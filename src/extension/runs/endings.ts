import * as vscode from 'vscode';
import { outcomeSentence, outcomeTitle } from '../../core/model/outcome.ts';
import type { RunState } from '../../core/model/state.ts';
import { plain } from '../text/plain.ts';
import { offeredActions } from './offers.ts';

const OPEN_REPORT = { title: 'Open Report', command: 'donewhen.openReport' };

/** One notification for an ending, with the best way forward as its first button. */
export async function announceEnding(state: RunState): Promise<void> {
  const { ending, info } = state;
  const setting = vscode.workspace.getConfiguration('donewhen').get('notify');
  if (!ending || !isNews(state) || setting === 'never') return;
  if (setting === 'unlessDone' && ending.outcome === 'done') return;

  const message = plain(`${info.loop} — ${outcomeTitle(ending)}. ${outcomeSentence(state, ending)}`);
  // What is to be accepted has to be read first.
  const offers = offeredActions(state).slice(0, 1);
  const actions = offers[0]?.command === 'donewhen.accept' ? [OPEN_REPORT] : [...offers, OPEN_REPORT];
  const chosen = await (ending.outcome === 'done' || ending.reason === 'cancelled'
    ? vscode.window.showInformationMessage(message, ...actions)
    : vscode.window.showWarningMessage(message, ...actions));
  if (chosen) await vscode.commands.executeCommand(chosen.command, { root: info.root, runId: info.runId });
}

/** A schedule that finds everything in order, or only the failure that it has already told of, has nothing to tell. */
export function isNews({ info, ending }: RunState): boolean {
  return !(info.trigger === 'schedule' && (ending?.reason === 'already-passing' || ending?.reason === 'unproven'));
}
