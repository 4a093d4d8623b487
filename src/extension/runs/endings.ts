import * as vscode from 'vscode';
import { OFFER_TITLES, outcomeSentence, outcomeTitle } from '../../core/model/outcome.ts';
import type { RunState } from '../../core/model/state.ts';
import { plain } from '../text/plain.ts';
import { act } from './actions.ts';
import { offersOf, resetTime } from './offers.ts';

interface Button {
  title: string;
  press(): unknown;
}

/** One notification for an ending, with the best way forward as its first button. */
export async function announceEnding(state: RunState): Promise<void> {
  const { ending, info } = state;
  const setting = vscode.workspace.getConfiguration('donewhen').get('notify');
  if (!ending || !isWorthAnnouncing(state) || setting === 'never') return;
  if (setting === 'unlessDone' && ending.outcome === 'done') return;

  // Where the work is matters most when it is not where the person expects it.
  const hasNotLanded = ending.landing?.result === 'kept' || ending.landing?.result === 'failed';
  const landing = hasNotLanded && ending.outcome === 'done' ? `${ending.landing?.summary} ` : '';
  const message = plain(`${info.loop} — ${outcomeTitle(ending)}. ${landing}${outcomeSentence(state, ending)}`);
  const buttons = [...waysForward(state), { title: 'Open Report', press: () => act('open-report', info) }];
  const chosen = await ((ending.outcome === 'done' && !hasNotLanded) || ending.reason === 'cancelled'
    ? vscode.window.showInformationMessage(message, ...buttons)
    : vscode.window.showWarningMessage(message, ...buttons));
  await chosen?.press();
}

/** A schedule that finds everything in order, or only the failure that it has already told of, has nothing to tell. */
export function isWorthAnnouncing({ info, ending }: RunState): boolean {
  return !(info.trigger === 'schedule' && (ending?.reason === 'already-passing' || ending?.reason === 'unproven'));
}

function waysForward(state: RunState): Button[] {
  const { info, ending } = state;
  if (ending?.reason === 'already-passing' && info.loopFile === null) {
    const folder = vscode.Uri.file(info.folder);
    return [{ title: 'Set a Goal', press: () => vscode.commands.executeCommand('donewhen.runWithGoal', folder) }];
  }
  const [offer] = offersOf(state);
  // What is to be accepted has to be read first.
  if (!offer || offer === 'accept') return [];
  const reset = resetTime(state);
  return [{ title: reset ? `Continue at ${reset}` : OFFER_TITLES[offer], press: () => act(offer, info) }];
}
